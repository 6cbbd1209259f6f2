import { language } from "../static/lib/language.js";

// English, then Polish.
const WORDS = {
  progress: ["Done: {done} of {all}", "Gotowe: {done} z {all}"],
  finished: ["All pictures are reviewed. You can close this page.", "Wszystkie zdjęcia sprawdzone. Możesz zamknąć tę stronę."],
  saved: ["Saved", "Zapisano"],
  saving: ["Saving…", "Zapisuję…"],
  accept: ["All is right", "Wszystko się zgadza"],
  previous: ["Previous", "Poprzednie"],
  next: ["Next", "Następne"],
  undo: ["Undo", "Cofnij"],
  discard: ["Leave out", "Pomiń zdjęcie"],
  hint: ["Drag from a missed disc's centre to its rim to add it. Drag a ring to move it, and its dots to resize it. ↑ ↓ choose a disc.", "Brakuje krążka? Przeciągnij od jego środka do brzegu. Obwódkę przesuwasz, a kropkami zmieniasz jej rozmiar. ↑ ↓ wybiera krążek."],
  name: ["Name", "Nazwa"],
  power: ["POWER", "POWER"],
  raise: ["Lies on top", "Leży na wierzchu"],
  remove: ["Remove", "Usuń"],
  reverse_up: ["Reverse", "Rewers"],
  artwork_up: ["Artwork", "Awers"],
  no_side: ["No side", "Bez strony"],
  spare: ["Not staked", "Spoza puli"],
  slammer: ["Slammer", "Slammer"],
  other: ["No disc", "Nie krążek"],
  counts: ["Counts", "Liczy się"],
  edge: ["On the edge", "Na krawędzi"],
  off_field: ["Off the field", "Poza polem"],
  ambiguous: ["Unclear", "Niejasne"],
  unsure: ["Model unsure", "Model niepewny"],
  "by.model": ["The model's guess", "Propozycja modelu"],
  "by.person": ["Confirmed by a person", "Potwierdzone przez człowieka"],
  "by.generator": ["From the generator", "Z generatora"],
  "status.open": ["Not reviewed", "Niesprawdzone"],
  "status.edited": ["Changed, not yet accepted", "Zmienione, jeszcze niezatwierdzone"],
  "status.confirmed": ["✓ Confirmed", "✓ Zatwierdzone"],
  "status.discarded": ["Left out", "Pominięte"],
  "error.offline": ["No contact with slamvision. Your changes wait here; start it again on the same port.", "Brak połączenia ze slamvision. Zmiany czekają tutaj; uruchom program ponownie na tym samym porcie."],
  "error.disk_full": ["The disk is full. Your changes wait here; free some space.", "Dysk jest pełny. Zmiany czekają tutaj; zwolnij trochę miejsca."],
  "error.stale": ["A picture was changed elsewhere, so your last change to it was not saved. Check it again.", "Zdjęcie zmieniono gdzie indziej, więc twoja ostatnia zmiana nie została zapisana. Sprawdź je jeszcze raz."],
  "error.picture": ["This picture's file is missing or damaged.", "Plik tego zdjęcia zniknął albo jest uszkodzony."],
  "error.other": ["That did not work: {detail}", "Nie udało się: {detail}"],
};

export function t(key, values = {}) {
  return WORDS[key][Number(language === "pl")].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const explain = ({ code, message }) => t(`error.${code}` in WORDS ? `error.${code}` : "error.other", { detail: message });

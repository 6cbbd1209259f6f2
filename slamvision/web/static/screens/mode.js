import { leavePair } from "../club/match_context.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { act, changeSetup, saveSetup, set } from "../lib/store.js";
import { checkbox, note, openDialog, option, playerNames, primary } from "../parts/widgets.js";

const SAFETY_SIGNS = ["🏺", "⬇️", "✋", "🚫", "🩹", "📦"];

function start(setup) {
  set({ dialog: null });
  return act(async () => {
    const { stakes, mode, on_border, slammer, tournament } = setup;
    const terms = { players: playerNames(setup), stakes, mode, on_border, slammer, tournament };
    const match = await call("POST", "/matches", terms);
    await saveSetup({ step: "match", match_id: match.id, safety_shown: true });
  });
}

export function showSafety(onAccepted) {
  openDialog(() => [
    h("h2", {}, t("safety.title")),
    SAFETY_SIGNS.map((sign, index) => note(sign, t(`safety.${index + 1}`))),
    primary(t("safety.accept"), onAccepted, { id: "safe" }),
  ]);
}

export function borderChoice(onBorder, onChosen) {
  return checkbox(t("mode.border"), onBorder === "counts", (counts) => onChosen(counts ? "counts" : "neutral"));
}

export function modeScreen({ setup }) {
  const choice = (mode, sign) =>
    option(sign, t(`mode.${mode}`), t(`mode.${mode}.hint`), () => changeSetup({ mode }), {
      id: mode,
      "aria-pressed": setup.mode === mode,
    });
  const begin = () => (setup.safety_shown || setup.tournament ? start(setup) : showSafety(() => start(setup)));
  const lot = primary(["🎲 ", t("mode.start")], begin, { id: "next" });
  if (setup.tournament)
    return h(
      "div.panel.narrow",
      {},
      h("h1", {}, setup.players.join(" – ")),
      h("p.lead", {}, t("mode.training.hint")),
      lot,
      leavePair(setup),
    );
  return h(
    "div.panel.narrow",
    {},
    h("h1", {}, t("mode.title")),
    choice("training", "🎯"),
    choice("takeover", "🏆"),
    setup.mode === "takeover" && note("👪", t("consent.parents"), { class: "warning" }),
    borderChoice(setup.on_border, (on_border) => changeSetup({ on_border })),
    lot,
  );
}

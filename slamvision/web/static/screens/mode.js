import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { act, changeSetup, saveSetup, set } from "../lib/store.js";
import { note, openDialog, option, playerNames, primary } from "../parts/widgets.js";

const SAFETY_SIGNS = ["🏺", "⬇️", "✋", "🚫", "🩹", "📦"];

function start(setup) {
  set({ dialog: null });
  return act(async () => {
    const { stakes, mode, on_border, slammer } = setup;
    const match = await call("POST", "/matches", { players: playerNames(setup), stakes, mode, on_border, slammer });
    await saveSetup({ step: "match", match_id: match.id, safety_shown: true });
  });
}

function showSafety(setup) {
  openDialog(() => [
    h("h2", {}, t("safety.title")),
    SAFETY_SIGNS.map((sign, index) => note(sign, t(`safety.${index + 1}`))),
    primary(t("safety.accept"), () => start(setup), { id: "safe" }),
  ]);
}

export function modeScreen({ setup }) {
  const choice = (mode, sign) =>
    option(sign, t(`mode.${mode}`), t(`mode.${mode}.hint`), () => changeSetup({ mode }), {
      id: mode,
      "aria-pressed": setup.mode === mode,
    });
  const onchange = ({ target }) => changeSetup({ on_border: target.checked ? "counts" : "neutral" });
  return h(
    "div.panel.narrow",
    {},
    h("h1", {}, t("mode.title")),
    choice("training", "🎯"),
    choice("takeover", "🏆"),
    setup.mode === "takeover" && note("👪", t("consent.parents"), { class: "warning" }),
    h(
      "label.note",
      {},
      h("input", { type: "checkbox", checked: setup.on_border === "counts", onchange }),
      t("mode.border"),
    ),
    primary(["🎲 ", t("mode.start")], () => (setup.safety_shown ? start(setup) : showSafety(setup)), { id: "next" }),
  );
}

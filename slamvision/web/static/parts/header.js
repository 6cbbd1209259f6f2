import { h } from "../lib/dom.js";
import { language, switchLanguage, t } from "../lib/language.js";
import { localVoice, muted, toggleMuted } from "../lib/speech.js";
import { changeSetup, set } from "../lib/store.js";
import { button } from "./widgets.js";

const STEPS = ["camera", "field", "reverses", "mode", "match"];

function steps({ setup, camera, match }) {
  const current = STEPS.includes(setup.step) ? setup.step : "reverses";
  const isOpen = (step) => {
    if (step === "field" && camera.status !== "connected") return false;
    return match ? !["reverses", "mode"].includes(step) : STEPS.indexOf(step) <= STEPS.indexOf(current);
  };
  const link = (step, index) =>
    button([h("b", {}, index + 1), h("span", {}, t(`step.${step}`))], () => changeSetup({ step }), {
      id: `step-${step}`,
      disabled: !isOpen(step),
      "aria-label": t(`step.${step}`),
      "aria-current": step === current ? "step" : null,
    });
  return h("nav", {}, STEPS.map(link));
}

function soundButton() {
  const toggle = () => {
    toggleMuted();
    set({ refusal: muted || localVoice() ? null : { code: "no_voice" } });
  };
  return button(muted ? "🔇" : "🔊", toggle, { id: "mute", "aria-label": t("mute"), "aria-pressed": muted });
}

/** `menu` stands in place of the table's steps, and `extra` beside the tools. */
export function header(table, { menu, extra } = {}) {
  const translate = () => {
    switchLanguage();
    set({});
  };
  return h(
    "header",
    {},
    h("span.brand", {}, h("img", { src: "/static/logo.svg", alt: "" }), "slamvision"),
    menu ?? (table && steps(table)),
    h(
      "div.tools",
      {},
      extra,
      table && soundButton(),
      button(language === "pl" ? "English" : "Polski", translate, { id: "language" }),
    ),
  );
}

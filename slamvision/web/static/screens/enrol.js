// The three readings after the reverses: the fronts, and the Slammer's two faces.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { act, changeSetup, saveSetup, setUi, state } from "../lib/store.js";
import { discChip, face } from "../parts/discs.js";
import { liveStage } from "../parts/stage.js";
import { button, note, primary, row } from "../parts/widgets.js";

const NEXT = { fronts: "slammer", slammer: "slammer_back", slammer_back: "mode" };

const lacksFront = (disc) => disc.outline && !disc.front;

export function enrolScreen({ setup, camera }) {
  const { step } = setup;
  const read = () =>
    act(async () => {
      const { stakes } = (await call("POST", "/table/reading")).setup;
      if (step === "fronts" && stakes.flat().some(lacksFront)) setUi({ incomplete: true });
      else await saveSetup({ step: NEXT[step] });
    });
  const skip = () => changeSetup(step === "slammer" ? { step: "mode", slammer: [] } : { step: NEXT[step] });
  const chip = (disc) => discChip(disc, disc.front ? `✓ ${t("enrol.known")}` : t("enrol.unknown"));
  return h(
    "div.split",
    {},
    liveStage(camera, []),
    h(
      "div.panel",
      {},
      h("h1", {}, t(`enrol.${step}`)),
      h("p.lead", {}, t(`enrol.${step}.hint`)),
      h(
        "div.card.discs",
        {},
        setup.stakes.flat().map(chip),
        step === "slammer_back" && h("span.disc", {}, face(setup.slammer[0]), "Slammer"),
      ),
      state.ui.incomplete && note("🔍", t("enrol.incomplete"), { class: "warning" }),
      row(
        button(t("skip"), skip, { id: "skip" }),
        primary(["📷 ", t(state.busy ? "reading" : "enrol.done")], read, { id: "read" }),
      ),
    ),
  );
}

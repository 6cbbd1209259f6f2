// Dialogs for typing a disc, or picking it from the catalog.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { fetched, set, setUi, state } from "../lib/store.js";
import { discButton, face } from "./discs.js";
import { form, openDialog, row } from "./widgets.js";

const USUAL_POWERS = [50, 100, 150, 200, 500];
const MAX_POWER = 10000;
const MOST_SHOWN = 24;

function fields(disc, onDisc, onName) {
  const save = ({ name, power }) => onDisc({ ...disc, name: name.trim() || null, power: Number(power), unsure: false });
  const quick = (power) => {
    const onclick = ({ target }) => {
      target.form.elements.power.value = power;
      target.form.requestSubmit();
    };
    return h("button.power", { type: "button", onclick, "data-power": power }, power);
  };
  return form(
    save,
    h(
      "label",
      {},
      t("disc.name"),
      h("input", { name: "name", value: disc.name ?? "", maxlength: 60, oninput: onName }),
    ),
    h("p", {}, t("disc.power")),
    row(USUAL_POWERS.map(quick)),
    row(
      h("input", {
        name: "power",
        type: "number",
        min: 1,
        max: MAX_POWER,
        required: true,
        value: disc.power ?? "",
        "aria-label": "POWER",
      }),
      h("button.primary", {}, t("save")),
    ),
  );
}

const closing = (onDisc) => (disc) => {
  set({ dialog: null });
  onDisc(disc);
};

export function editDisc(disc, onDisc, actions) {
  const faces = [disc.reverse, disc.front].filter(Boolean).map((id) => face(id));
  openDialog(() => [
    h("h2", {}, t("disc.edit")),
    h("div.row.faces", {}, faces),
    fields(disc, closing(onDisc)),
    actions(),
  ]);
}

export function addDisc(onDisc) {
  state.ui.search = "";
  openDialog(() => {
    const catalog = fetched("catalog", () => call("GET", "/catalog")) ?? [];
    const wanted = (state.ui.search ?? "").trim().toLowerCase();
    const found = catalog.filter((disc) => disc.power && disc.name.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
    return [
      h("h2", {}, t("disc.add")),
      fields({}, closing(onDisc), ({ target }) => setUi({ search: target.value })),
      found.length > 0 && h("h3", {}, t("disc.catalog")),
      h(
        "div.discs",
        {},
        found.map((disc) => discButton(disc, null, () => closing(onDisc)(disc))),
      ),
    ];
  });
}

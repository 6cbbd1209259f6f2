// The catalog's discs: browse, search, correct and merge.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { AT_THE_COMPUTER } from "../lib/place.js";
import { act, set, setUi, state } from "../lib/store.js";
import { bareLetters, catalog, isFound, reloadCatalog } from "../parts/catalog.js";
import { discFields } from "../parts/disc_form.js";
import { describe, face } from "../parts/discs.js";
import { button, confirmFirst, note, openDialog, row } from "../parts/widgets.js";

const PAGE = 60; // discs

function change(method, path, body) {
  set({ dialog: null });
  return act(async () => {
    state.ui.merging = null;
    await call(method, `/catalog/${path}`, body).finally(reloadCatalog);
  });
}

function bothFaces(disc) {
  const side = (name) =>
    h("span", { class: !disc[name] && "lacking" }, face(disc[name], "?"), h("small", {}, t(`discs.${name}`)));
  return h("span.both", {}, side("front"), side("reverse"));
}

function tile(disc, onclick, props) {
  const label = [bothFaces(disc), h("strong.words", {}, disc.name), h("span", {}, disc.power ?? "?", " POWER")];
  return button(label, onclick, { class: "tile", ...props });
}

function edit(disc) {
  const save = ({ name, power }) => change("PATCH", disc.id, { name, power });
  const merge = () => set({ dialog: null, ui: { ...state.ui, merging: disc } });
  const remove = () =>
    confirmFirst(t("discs.delete.title", { disc: describe(disc) }), t("discs.delete.hint"), t("delete"), () =>
      change("DELETE", disc.id),
    );
  openDialog(() => [
    h("h2", {}, t("disc.edit")),
    h("div.faces", {}, bothFaces(disc)),
    discFields(disc, save, { named: true }),
    row(
      button(["⇄ ", t("discs.merge")], merge, { id: "merge" }),
      AT_THE_COMPUTER && button(["✕ ", t("delete")], remove, { id: "delete" }),
    ),
  ]);
}

function chooseKept(one, other) {
  const keep = (kept, duplicate) => tile(kept, () => change("POST", `${kept.id}/merge`, { duplicate: duplicate.id }));
  openDialog(() => [
    h("h2", {}, t("discs.keep")),
    h("p", {}, t("discs.keep.hint")),
    h("div.choices", {}, keep(one, other), keep(other, one)),
  ]);
}

export function collectionScreen() {
  const discs = catalog();
  if (!discs) return null;
  if (!discs.length) return h("div.narrow", {}, h("section.card.lead", {}, note("🗂️", t("discs.empty"))));
  const { search = "", shown = PAGE, merging } = state.ui;
  const keyed = discs
    .filter((disc) => disc !== merging && isFound(disc, search))
    .map((disc) => [bareLetters(disc.name), disc]);
  const found = keyed.sort(([one], [other]) => (one > other) - (one < other)).map(([, disc]) => disc);
  const oninput = ({ target }) => setUi({ search: target.value, shown: PAGE });
  const words = t("discs.search");
  const choose = (disc) => () => (merging ? chooseKept(merging, disc) : edit(disc));
  return [
    h(
      "div.titled",
      {},
      h(
        "div.headline",
        {},
        h("h1", {}, t("menu.collection")),
        h("p", { role: "status" }, t("discs.count", { found: found.length, all: discs.length })),
      ),
      h("input", { id: "search", type: "search", value: search, placeholder: words, "aria-label": words, oninput }),
    ),
    merging &&
      h(
        "div.warning.titled.sticky",
        {},
        h("strong", {}, t("discs.merge.hint", { disc: describe(merging) })),
        button(t("cancel"), () => setUi({ merging: null })),
      ),
    h(
      "div.gallery",
      {},
      found.slice(0, shown).map((disc) => tile(disc, choose(disc))),
    ),
    found.length > shown && button(t("history.more"), () => setUi({ shown: shown + PAGE }), { id: "more" }),
  ];
}

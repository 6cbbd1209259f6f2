// Beside the picture: the chosen label's controls, and all the labels at a glance.

import { h } from "../static/lib/dom.js";
import { POWER_ACTIONS, control, keyOf } from "./controls.js";
import { chosenLabel, desk, set } from "./desk.js";
import { editDisc, isDisc } from "./edits.js";
import { closeUp, faceWords, remarksOn } from "./stage.js";
import { t } from "./words.js";

const MAX_POWER = 10000;
const MAX_NAME_CHARACTERS = 200;

const controls = (...names) => h("div.row", {}, names.map((name) => control(name)));

function typed(field, props, parse) {
  const onchange = ({ target }) => target.reportValidity() && editDisc({ [field]: parse(target.value) });
  const key = `${desk.record.id} ${desk.chosen}`; // what was typed for one label never stays for another
  const input = h("input", { key, id: `typed-${field}`, value: chosenLabel()[field] ?? "", onchange, ...props });
  return h("label", {}, h("small", {}, t(field), " ", keyOf(field)), input);
}

function editor(label) {
  const sureness = label.by === "model" && label.confidence != null && `: ${Math.floor(label.confidence * 100)}%`;
  return h(
    "section.card.editor",
    {},
    h(
      "div.lead",
      {},
      closeUp(desk.chosen),
      h(
        "div.panel",
        {},
        h("small", { id: "author" }, t(`by.${label.by}`), sureness),
        typed("name", { maxlength: MAX_NAME_CHARACTERS, autocomplete: "off" }, (text) => text.trim() || null),
        typed("power", { type: "number", min: 1, max: MAX_POWER }, (text) => Number(text) || null),
      ),
    ),
    controls("reverse_up", "artwork_up", "no_side"),
    controls(...POWER_ACTIONS),
    controls("reason", "spare", "slammer"),
    controls("other", "raise", "remove"),
  );
}

function tile(label, index) {
  const onclick = (event) => {
    if (event.detail) event.currentTarget.blur();
    set({ chosen: index });
  };
  return h(
    "button.tile",
    { type: "button", onclick, "aria-current": index === desk.chosen },
    closeUp(index),
    h("b", {}, faceWords(label), isDisc(label) && label.power && ` ${label.power}`),
    remarksOn(label).map((remark) => h("small.words", {}, remark)),
  );
}

export function panel() {
  return h(
    "div.panel",
    {},
    control("accept", { class: "primary" }),
    h(
      "div.row",
      {},
      control("previous", { class: "quiet" }),
      control("next", { class: "quiet" }),
      control("undo", { class: "quiet", disabled: !desk.history.length }),
      control("discard", { class: "quiet" }),
    ),
    chosenLabel() && editor(chosenLabel()),
    h("div.tiles", {}, desk.record.labels.map(tile)),
  );
}

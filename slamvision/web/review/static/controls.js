// Each action with its key. The buttons are drawn from this list, so no key goes unshown.

import { h } from "../static/lib/dom.js";
import { chosenLabel, desk, inTurn, undo } from "./desk.js";
import * as edits from "./edits.js";
import { reasonKey } from "./stage.js";
import { t } from "./words.js";

const POWERS = [50, 100, 150, 200, 500];
const SIGNS = { ArrowLeft: "←", ArrowRight: "→", Delete: "Del" };
const ALIASES = { Backspace: "Delete" };

const side = (key, value) => ({ key, run: () => edits.setSide(value), isOn: (label) => edits.isDisc(label) && label.side === value });
const thing = (key, kind) => ({ key, run: () => edits.setThing(kind), isOn: (label) => label.kind === kind });
const power = (key, value) => ({ key, words: () => value ?? "?", run: () => edits.editDisc({ power: value }), isOn: (label) => edits.isDisc(label) && label.power === value });
const typeIn = (id) => document.getElementById(id)?.select();

const ACTIONS = {
  accept: { key: "Enter", run: edits.accept },
  previous: { key: "ArrowLeft", run: () => edits.turnPage(-1) },
  next: { key: "ArrowRight", run: () => edits.turnPage(1) },
  above: { key: "ArrowUp", run: () => edits.chooseNext(-1) },
  below: { key: "ArrowDown", run: () => edits.chooseNext(1) },
  undo: { key: "Z", run: undo },
  discard: { key: "X", run: edits.discard },
  reverse_up: side("R", "reverse_up"),
  artwork_up: side("A", "artwork_up"),
  no_side: side("B", null),
  slammer: thing("S", "slammer"),
  other: thing("O", "other"),
  spare: { key: "U", run: edits.toggleSpare, isOn: (label) => label.kind === "spare" },
  reason: { key: "N", run: edits.nextReason, words: () => t(reasonKey(chosenLabel()) ?? "counts") },
  ...Object.fromEntries([...POWERS, null].map((value, index) => [`power${value ?? 0}`, power(`${(index + 1) % 6}`, value)])),
  power: { key: "P", run: () => typeIn("typed-power") },
  name: { key: "I", run: () => typeIn("typed-name") },
  raise: { key: "T", run: edits.raise },
  remove: { key: "Delete", run: edits.remove },
};

export const POWER_ACTIONS = Object.keys(ACTIONS).filter((name) => /^power\d/.test(name));
export const keyOf = (name) => h("kbd", {}, SIGNS[ACTIONS[name].key] ?? ACTIONS[name].key);

export function control(name, props) {
  const { run, isOn, words } = ACTIONS[name];
  const onclick = (event) => {
    if (event.detail) event.currentTarget.blur(); // after a click with the mouse, Enter still accepts
    inTurn(run);
  };
  const pressed = isOn && { "aria-pressed": isOn(chosenLabel()) };
  return h("button", { type: "button", id: name, onclick, ...pressed, ...props }, words?.() ?? t(name), " ", keyOf(name));
}

export function onKey(event) {
  if (event.target.matches("input")) {
    if (["Enter", "Escape"].includes(event.key)) event.target.blur();
    return;
  }
  const key = ALIASES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const action = Object.values(ACTIONS).find((each) => each.key === key);
  const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "Z");
  if (!action || !desk.record || desk.draft || isBrowsers || (key === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) inTurn(action.run); // a key that is held must not accept unseen pictures
}

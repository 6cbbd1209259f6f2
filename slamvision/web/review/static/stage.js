// The picture with its rings, and each label's close-up.

import { h } from "../static/lib/dom.js";
import { desk, set } from "./desk.js";
import { beginDrag } from "./drags.js";
import { isDisc } from "./edits.js";
import { t } from "./words.js";

const CLOSE_UP = 1.2; // radii each way
const outlineAt = (index) => (desk.draft?.index === index ? desk.draft.outline : desk.record.labels[index].outline);

export const faceWords = (label) => t(isDisc(label) ? (label.side ?? "no_side") : label.kind);
export const reasonKey = ({ reason, side, by }) => (reason === "ambiguous" && side && by === "model" ? "unsure" : reason);

/** All that accepting vouches for, besides the face and its POWER. */
export function remarksOn(label) {
  return [label.name, label.reason && t(reasonKey(label)), label.kind === "spare" && t("spare")].filter(Boolean);
}

function look(label) {
  if (!isDisc(label)) return "thing";
  return label.reason === "ambiguous" ? "unsure" : label.reason || !label.side ? "neutral" : label.side;
}

function image({ id, size: [width, height] }, props) {
  // Pixel centres are at whole coordinates.
  return h("image", { key: id, href: `/api/pictures/${id}/jpeg`, x: -0.5, y: -0.5, width, height, ...props });
}

function ellipse({ x, y, major, minor, angle }, props) {
  const transform = `rotate(${(angle * 180) / Math.PI} ${x} ${y})`;
  return h("ellipse", { cx: x, cy: y, rx: major, ry: minor, transform, ...props });
}

function ring(label, index) {
  const outline = outlineAt(index);
  return h(
    `g.ring.${look(label)}`,
    { class: index === desk.chosen && "chosen", "data-grip": "move", "data-index": index },
    ellipse(outline, { class: "shade" }),
    ellipse(outline),
  );
}

function caption(label, index) {
  const { x, y, major } = outlineAt(index);
  const words = [faceWords(label), label.side === "reverse_up" && (label.power ?? "?")].filter(Boolean).join(" ");
  const size = Math.max(major * 0.36, Math.max(...desk.record.size) / 80);
  const line = (text, row) => h("text", { x, y: y + major + size * (1 + 0.9 * row), "font-size": size * (row ? 0.8 : 1) }, text);
  return h(`g.ring.${look(label)}`, { class: index === desk.chosen && "chosen" }, [words, ...remarksOn(label)].map(line));
}

function handles(index) {
  const { x, y, major, minor, angle } = outlineAt(index);
  const r = Math.max(...desk.record.size) / 150;
  const handle = (grip, reach, turn) => {
    const [cx, cy] = [x + reach * Math.cos(turn), y + reach * Math.sin(turn)];
    return h("circle.handle", { cx, cy, r, "data-grip": grip, "data-index": index });
  };
  return [handle("major", major, angle), handle("minor", minor, angle + Math.PI / 2)];
}

export function stage() {
  const { record, draft, chosen } = desk;
  const onerror = () => set({ fault: { code: "picture" } });
  return h(
    "div.stage",
    { class: record.status },
    h(
      "svg",
      { id: "stage", viewBox: `-0.5 -0.5 ${record.size.join(" ")}`, onpointerdown: beginDrag },
      image(record, { onerror }),
      record.field && h("polygon.border", { points: record.field.join(" ") }),
      h("g", {}, record.labels.map(ring)),
      h("g", {}, record.labels.map(caption)),
      draft?.index === record.labels.length && h("g.ring.chosen", {}, ellipse(draft.outline)),
      record.labels[chosen] && handles(chosen),
    ),
  );
}

export function closeUp(index) {
  const outline = outlineAt(index);
  const reach = outline.major * CLOSE_UP;
  const viewBox = [outline.x - reach, outline.y - reach, 2 * reach, 2 * reach].join(" ");
  return h("svg.close-up", { viewBox, "aria-hidden": true }, image(desk.record), ellipse(outline));
}

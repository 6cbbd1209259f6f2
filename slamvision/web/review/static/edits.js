// What a reviewer can do. Buttons and keys both come here.

import { change, chosenLabel, desk, isDone, place, set, show } from "./desk.js";

const REASONS = [null, "edge", "off_field", "ambiguous"];
const NO_DISC = { side: null, reason: null, name: null, power: null };
const MAX_LABELS = 500;

export const isDisc = ({ kind }) => kind === "disc" || kind === "spare";

/** The model's doubt about a side ends when a person has looked. */
function vouchedFor(label) {
  const onlyUnsure = label.by === "model" && label.reason === "ambiguous" && label.side;
  return { ...label, by: "person", reason: onlyUnsure ? null : label.reason };
}

function setLabels(labels, chosen) {
  change({ labels, status: desk.record.status === "confirmed" ? "confirmed" : "edited" }, chosen);
}

export function edit(fields) {
  const label = chosenLabel();
  if (label) setLabels(desk.record.labels.with(desk.chosen, { ...vouchedFor(label), ...fields }));
}

export function editDisc(fields) {
  if (chosenLabel()) edit({ kind: isDisc(chosenLabel()) ? chosenLabel().kind : "disc", ...fields });
}

/** A side that a person has named is no longer unclear. */
export const setSide = (side) => editDisc({ side, ...(side && chosenLabel()?.reason === "ambiguous" && { reason: null }) });
export const setThing = (kind) => edit({ kind, ...NO_DISC });
export const toggleSpare = () => edit({ kind: chosenLabel()?.kind === "spare" ? "disc" : "spare" });
export const nextReason = () => editDisc({ reason: REASONS[(REASONS.indexOf(chosenLabel()?.reason) + 1) % REASONS.length] });

export function add(outline) {
  const { labels } = desk.record;
  const label = { ...NO_DISC, outline, kind: "disc", side: "artwork_up", by: "person", confidence: null };
  if (labels.length < MAX_LABELS) setLabels([...labels, label], labels.length);
}

export function remove() {
  if (chosenLabel()) setLabels(desk.record.labels.toSpliced(desk.chosen, 1), null);
}

export function raise() {
  const { labels } = desk.record;
  if (chosenLabel()) setLabels([...labels.toSpliced(desk.chosen, 1), chosenLabel()], labels.length - 1);
}

export function chooseNext(step) {
  const count = desk.record.labels.length;
  if (count) set({ chosen: ((desk.chosen ?? (step > 0 ? -1 : 0)) + step + count) % count });
}

export const turnPage = (step) => show(desk.queue.at((place() + step) % desk.queue.length).id);

async function finish(changes) {
  change(changes);
  const next = [...desk.queue.slice(place() + 1), ...desk.queue].find((queued) => !isDone(queued));
  if (next) await show(next.id);
}

export function accept() {
  if (desk.fault?.code === "picture") return null; // nobody can vouch for what does not show
  const labels = desk.record.labels.map((label) => (label.by === "model" ? vouchedFor(label) : label));
  return finish({ labels, status: "confirmed" });
}

export const discard = () => finish({ status: "discarded" });

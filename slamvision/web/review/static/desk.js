// The queue, the picture on the desk, undo, and saving. A change shows at once, and is saved behind it.

import { call } from "../static/lib/api.js";

const RETRY_MS = 1500;
const PASSING = ["offline", "disk_full", "too_many", "failed"]; // faults after which the same save is tried again

export const desk = {
  queue: [],
  record: null,
  chosen: null, // the index of a label
  draft: null, // { index, outline } during a drag
  history: [], // records as they were before each change
  unsaved: new Map(), // the latest record of each picture that the server does not have yet
  fault: null,
};
const revisions = new Map();
let draw = () => {};
let saving = false;
let turn = Promise.resolve();

export function onChange(listener) {
  draw = listener;
}

export function set(changes) {
  Object.assign(desk, changes);
  draw();
}

/** Keys that are pressed while a picture loads must reach that picture, and in order. */
export function inTurn(work) {
  turn = turn.then(work).catch((fault) => set({ fault }));
}

export const isDone = ({ status }) => status === "confirmed" || status === "discarded";
export const chosenLabel = () => desk.record?.labels[desk.chosen];
export const place = () => desk.queue.findIndex(({ id }) => id === desk.record?.id);

export async function start() {
  set({ queue: await call("GET", "/pictures") });
  await show(desk.queue[0].id);
}

export async function show(id) {
  let record = desk.unsaved.get(id);
  if (!record) {
    const sheet = await call("GET", `/pictures/${id}`);
    revisions.set(id, sheet.revision);
    record = sheet.record;
  }
  const doubt = ({ by, confidence }) => (by === "model" ? 2 - (confidence ?? 1) : 0);
  const doubts = record.labels.map(doubt);
  const fault = desk.fault?.code === "picture" ? null : desk.fault;
  set({ record, chosen: doubts.length ? doubts.indexOf(Math.max(...doubts)) : null, draft: null, fault });
}

export function change(changes, chosen = desk.chosen) {
  desk.history.push({ record: desk.record, chosen: desk.chosen });
  put({ ...desk.record, ...changes }, chosen);
}

export function undo() {
  const before = desk.history.pop();
  if (before) put(before.record, before.chosen);
}

function put(record, chosen) {
  desk.queue.find(({ id }) => id === record.id).status = record.status;
  desk.unsaved.set(record.id, record);
  set({ record, chosen, draft: null, fault: PASSING.includes(desk.fault?.code) ? desk.fault : null });
  save();
}

async function save() {
  if (saving) return;
  saving = true;
  while (desk.unsaved.size) {
    const [[id, record]] = desk.unsaved;
    try {
      const { labels, status } = record;
      const sheet = await call("PUT", `/pictures/${id}`, { labels, status, revision: revisions.get(id) });
      revisions.set(id, sheet.revision);
      if (desk.unsaved.get(id) === record) desk.unsaved.delete(id);
      set({ fault: PASSING.includes(desk.fault?.code) ? null : desk.fault });
    } catch (fault) {
      if (PASSING.includes(fault.code)) {
        set({ fault });
        const latest = desk.unsaved.get(id);
        desk.unsaved.delete(id);
        desk.unsaved.set(id, latest); // to the back, as other pictures may be saved meanwhile
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      } else {
        desk.unsaved.delete(id);
        set({ fault, history: desk.history.filter((before) => before.record.id !== id) });
        inTurn(() => show(id));
      }
    }
  }
  saving = false;
}

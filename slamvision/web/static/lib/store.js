// The server's table, what only this page knows, and the ways to change either.

import { call } from "./api.js";

export const state = {
  table: null,
  disconnected: null, // a refusal's code
  refusal: null,
  busy: false,
  dialog: null, // a function that draws it
  ui: {}, // dropped when the step or the match changes
};

let draw = () => {};

export function onChange(listener) {
  draw = listener;
}

export function set(changes) {
  Object.assign(state, changes);
  draw();
}

export function setUi(changes) {
  set({ ui: { ...state.ui, ...changes } });
}

export function showTable(table) {
  const place = (view) => `${view?.setup.step} ${view?.setup.match_id}`;
  const moment = (view) => JSON.stringify([place(view), view?.match?.awaiting, view?.match?.coming]);
  if (moment(table) !== moment(state.table)) {
    state.ui = { ...state.ui, taps: null, picks: null, extras: null, round: null };
    scrollTo(0, 0);
  }
  set(place(table) === place(state.table) ? { table } : { table, ui: {}, dialog: null });
}

/** Runs one thing that a player asked for. Buttons wait meanwhile, so that a double tap does it once. */
export async function act(work) {
  set({ busy: true, refusal: null });
  try {
    await work();
    await catchUp();
  } catch (refusal) {
    state.refusal = refusal;
  }
  set({ busy: false });
}

async function catchUp() {
  const before = state.table;
  const table = await call("GET", "/table");
  if (state.table === before) showTable(table); // else the socket has brought one that may be newer
}

export const saveSetup = (changes) => call("PATCH", "/table/setup", changes);
export const changeSetup = (changes) => act(() => saveSetup(changes));

// A player's own answer stands whatever the other has just tapped. All else is meant for the match as it was shown.
const PERSONAL = ["consent", "confirmation"];

export function send(event) {
  const { id, last_event } = state.table.match;
  const condition = PERSONAL.includes(event.kind) ? "" : `?after=${last_event}`;
  return act(async () => {
    state.dialog = null;
    await call("POST", `/matches/${id}/events${condition}`, event);
    state.ui.picks = null;
  });
}

/** For drawing: gives undefined until the answer has come, and asks only once for each key. */
export function fetched(key, request) {
  const { ui } = state;
  if (!(key in ui)) {
    ui[key] = undefined;
    request().then(
      (answer) => key in state.ui && setUi({ [key]: answer }),
      (refusal) => set({ refusal }),
    );
  }
  return ui[key];
}

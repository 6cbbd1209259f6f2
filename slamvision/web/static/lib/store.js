// The server's table, what only this page knows, and the ways to change either.

import { call, keepConnected, whyDisconnected } from "./api.js";

export const state = {
  table: null, // for a match that is away from the camera, one with no camera
  tournament: null,
  disconnected: null, // a refusal's code
  refusal: null,
  busy: false,
  dialog: null, // a function that draws it
  ui: {}, // dropped when the step or the match changes
};

const GONE = 4004; // a close code

let draw = () => {};
let followed = null;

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
    // A round that is being corrected stays open, even if the correction makes a tie or ends the match.
    const round = table.match?.rounds.length === state.table?.match?.rounds.length ? state.ui.round : null;
    state.ui = { ...state.ui, taps: null, picks: null, extras: null, round };
    if (!round) scrollTo(0, 0);
  }
  set(place(table) === place(state.table) ? { table } : { table, ui: {}, dialog: null });
}

/** Keeps the page up with the feed of one thing, in place of the last. With no `path`, of nothing. */
export function follow(path, show) {
  followed?.stop();
  followed = null;
  if (!path) return;
  const own = (followed = { path, show, heard: 0 });
  own.stop = keepConnected(`${path}/live`, {
    onMessage(text) {
      own.heard += 1;
      state.disconnected = null;
      show(JSON.parse(text));
    },
    onClose({ code }) {
      const { heard } = own;
      if (code === GONE) set({ table: null, tournament: null, dialog: null });
      whyDisconnected(path).then((why) => followed === own && own.heard === heard && set({ disconnected: why }));
      return code !== GONE;
    },
  });
}

/** Runs one thing that a player asked for. Buttons wait meanwhile, so that a double tap does it once. */
export async function act(work) {
  set({ busy: true, refusal: null });
  try {
    const { hash } = location;
    await work();
    if (location.hash === hash) await catchUp();
  } catch (refusal) {
    state.refusal = refusal;
  }
  set({ busy: false });
}

async function catchUp() {
  if (!followed) return;
  const [own, { heard }] = [followed, followed];
  const view = await call("GET", own.path);
  if (followed === own && own.heard === heard) own.show(view); // else the socket has brought one that may be newer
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

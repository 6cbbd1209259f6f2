import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { atTheTable } from "../lib/place.js";
import { act, send, state } from "../lib/store.js";
import { button, openDialog, primary, row } from "../parts/widgets.js";
import { newMatch } from "./end.js";
import { beginRestake } from "./takeover.js";
import { isWatching } from "./turn.js";

export const isSettled = (round) => round.confirmed.length === 2;

/** To the camera, a knock that scatters the stack is a slam, which may be on the scoreboard already. */
function knock(match) {
  const last = match.rounds.at(-1);
  if (!last?.evidence || isSettled(last)) return send({ kind: "knock" });
  const strike = t("knock.strike", { number: last.number, name: match.players[last.player] });
  return openDialog(() => [
    h("h2", {}, t("knock.title")),
    h("p", {}, t("knock.hint")),
    button(strike, () => send({ kind: "knock", round: last.number }), { id: "strike" }),
    state.table.match.awaiting === "slam" && button(t("knock.repeat"), () => send({ kind: "knock" })),
  ]);
}

export function slamActions({ match, camera }) {
  const stuck = camera.phase === "uncover";
  const read = () => act(() => call("POST", "/table/reading"));
  return row(
    isWatching(camera) &&
      button(["📷 ", t(stuck ? "action.call" : "action.read")], read, { id: "read", class: stuck && "primary" }),
    button(["💨 ", t("action.miss")], () => send({ kind: "miss" }), { id: "miss" }),
    button(["🙈 ", t("action.knock")], () => knock(match), { id: "knock" }),
  );
}

function replay() {
  const src = `/api/camera/replay?${Date.now()}`; // or the browser shows the one before
  openDialog(() => [h("h2", {}, t("action.replay")), h("img.replay", { src, alt: t("action.replay") })]);
}

function leave() {
  openDialog(() => [
    h("h2", {}, t("leave.title")),
    h("p", {}, t("leave.hint")),
    primary(t("end.new"), newMatch, { id: "new-match" }),
  ]);
}

export function commonActions({ match, camera }) {
  const last = match.rounds.at(-1);
  const quiet = (label, onclick, id) => button(label, onclick, { id, class: "quiet" });
  return row(
    match.can_undo && quiet(["↶ ", t("action.undo")], () => send({ kind: "undo" }), "undo"),
    camera.replay && quiet(["🐌 ", t("action.replay")], replay, "replay"),
    match.awaiting !== "slam" &&
      last?.evidence &&
      !match.recording.length &&
      !isSettled(last) &&
      quiet(t("action.knock"), () => knock(match), "knock"),
    match.awaiting === "slam" && match.mode === "training" && quiet(t("action.swap"), beginRestake, "swap"),
    match.awaiting !== "nothing" && atTheTable() && quiet(t("end.new"), leave, "leave"),
  );
}

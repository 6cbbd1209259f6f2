// A round's result, written and spoken.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { say } from "../lib/speech.js";
import { setUi, state } from "../lib/store.js";
import { SIGNS, discButton, poolOf, shownState, totalPower } from "../parts/discs.js";
import { button } from "../parts/widgets.js";
import { isSettled } from "./actions.js";
import { openCorrection } from "./correction.js";
import { endText } from "./end.js";
import { questionText } from "./question.js";

function verdictText({ players }, round) {
  if (round.needs_review) return t("verdict.unsure");
  if (!round.takers) return t(round.flipped_power ? "verdict.scores" : "verdict.nothing", { name: players[round.player], power: round.flipped_power });
  const taken = (seat) => totalPower(poolOf(round).filter((_, index) => round.takers[index] === seat));
  return players.map((name, seat) => t("verdict.takes", { name, power: taken(seat) })).join(" ");
}

export function verdictCard(match, round) {
  const chip = (disc, index) => {
    const lie = round.calls[index];
    const kind = shownState(lie);
    const words = t(kind === "neutral" && lie.reason ? lie.reason : kind);
    const props = { class: kind, side: kind === "reverse_up" ? "reverse" : "front", "data-call": index, disabled: isSettled(round) };
    return discButton(disc, `${SIGNS[kind]} ${words}${lie.by === "players" && round.evidence ? " ✎" : ""}`, () => openCorrection(round, index), props);
  };
  return h(
    "section.card.verdict",
    { key: round.number, id: "verdict" },
    h("small", {}, t("round", round), !isSettled(round) && [" · ", t("verdict.hint")]),
    h("h2", { role: "status" }, verdictText(match, round)),
    h("div.discs", {}, poolOf(round).map(chip)),
    state.ui.round && !round.needs_review && button(t("verdict.back"), () => setUi({ round: null })),
  );
}

let lastHeard;

/** Speaks when the result changes. What was there when the page opened is not news. */
export function announce(match) {
  if (match === undefined) return;
  const round = match?.rounds.find((each) => each.needs_review) ?? match?.rounds.at(-1);
  const heard = JSON.stringify([match?.id, round?.event, round?.calls, round?.question, match?.awaiting === "nothing"]);
  if (match && lastHeard !== undefined && heard !== lastHeard) say(spoken(match, round));
  lastHeard = heard;
}

function spoken(match, round) {
  const name = match.players[match.coming.player];
  if (!round) return t("turn.lot", { name });
  if (round.needs_review) return questionText(round);
  const sequel = { slam: t("turn", { name }), tie: t("end.tie"), nothing: endText(match) }[match.awaiting];
  return `${verdictText(match, round)} ${sequel ?? ""}`;
}

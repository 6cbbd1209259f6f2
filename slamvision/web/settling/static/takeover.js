// What only people know of a takeover round: who staked which disc, and whether both agreed.

import { h } from "../../static/lib/dom.js";
import { t } from "../../static/lib/language.js";
import { set, setUi, state } from "../../static/lib/store.js";
import { discButton, discChip, fairness, isFair } from "../../static/parts/discs.js";
import { AVATARS, SEATS, button, note, openDialog, playerCard, primary, row } from "../../static/parts/widgets.js";
import { powerChoices } from "./calls.js";
import { send } from "./desk.js";
import { say } from "./words.js";

/** @import { Disc, Match, Round } from "./desk.js" */

/**
 * The discs to share out: those of the round's pool or its picture, and those of the round before.
 * With no round before, a front may be any disc that another round has named.
 * @param {Match} match @param {Round} round @returns {Disc[]}
 */
function offered(match, round) {
  if (round.pool) return round.pool;
  const read = (/** @type {Round} */ { pieces }) =>
    pieces.flatMap(({ state: lie, power, name }) => (lie && power ? [{ power, name }] : []));
  const seen = read(round);
  const earlier = match.rounds[round.number - 2]?.pool;
  if (!earlier) {
    const hasUnread = round.pieces.some(({ state: lie, power, is_stack }) => lie && (!power || is_stack));
    for (const disc of hasUnread ? match.rounds.flatMap(read) : []) {
      if (disc.name && !seen.some(({ name }) => name === disc.name)) seen.push(disc);
    }
    return seen;
  }
  const discs = earlier.map(({ power, name }) => ({ power, name }));
  const isNew = (/** @type {Disc} */ { power }) => !discs.some((disc) => disc.power === power);
  return [...discs, ...seen.filter(isNew)];
}

/** @param {Match} match @param {Round} round */
export function stakesPanel(match, round) {
  /** @type {Disc[]} */
  const discs = state.ui.discs ?? offered(match, round);
  const stakes = SEATS.map((seat) => discs.filter((disc) => disc.owner === seat));
  const give = (/** @type {Disc[]} */ given, /** @type {number | null} */ owner) =>
    setUi({ discs: discs.map((disc) => (given.includes(disc) ? { ...disc, owner } : disc)) });
  const keep = (/** @type {number[][]} */ kept) =>
    give(
      stakes.flatMap((stake, seat) => stake.filter((_, at) => !kept[seat].includes(at))),
      null,
    );
  const add = (/** @type {number} */ owner) => {
    const staked = (/** @type {number} */ power) =>
      set({ dialog: null, ui: { ...state.ui, discs: [...discs, { power, owner }] } });
    openDialog(() => [h("h2", {}, t("disc.power")), powerChoices(staked)]);
  };
  const offer = (/** @type {Disc} */ disc) =>
    h(
      "div.offer",
      {},
      discChip(disc),
      SEATS.map((seat) =>
        button(`${AVATARS[seat]} ${match.players[seat]}`, () => give([disc], seat), { "data-give": seat }),
      ),
    );
  const card = (/** @type {number} */ seat) =>
    playerCard(
      seat,
      match.players[seat],
      h(
        "div.discs",
        {},
        stakes[seat].map((disc) => discButton(disc, null, () => give([disc], null))),
        button(["+ ", t("disc.add")], () => add(seat), { class: "add" }),
      ),
    );
  return h(
    "section.card.prompt.asking",
    { id: "stakes" },
    h("h2", { role: "status" }, say("stakes.title", round)),
    round.is_stuck && match.rounds[round.number - 2]?.pool && h("p", {}, say("stakes.lost")),
    discs.filter((disc) => disc.owner == null).map(offer),
    SEATS.map(card),
    stakes.flat().length > 0 && h("small", {}, say("stakes.hint")),
    fairness(stakes, match.players, keep),
    isFair(stakes) &&
      primary(t("save"), () => send({ kind: "stakes", round: round.number, stakes }), { id: "save-stakes" }),
  );
}

/** @param {Match} match @param {Round} round */
export function consentPanel(match, round) {
  const answer = (/** @type {number} */ player, /** @type {boolean} */ agrees) =>
    button(
      say(agrees ? "consent.yes" : "consent.no"),
      () => send({ kind: "consent", round: round.number, player, agrees }),
      {
        id: `${agrees ? "agree" : "refuse"}${player}`,
        "aria-pressed": round.consent[player] === agrees,
        disabled: round.consent_planned[player],
      },
    );
  return h(
    "section.card.prompt.asking",
    { id: "consent" },
    h("h2", { role: "status" }, say("consent.title", round)),
    note("👪", t("consent.parents")),
    SEATS.map((seat) => playerCard(seat, match.players[seat], row(answer(seat, true), answer(seat, false)))),
  );
}

/** @param {Match} match @param {Disc[][]} discs */
export function shares({ players }, discs) {
  const chips = (/** @type {Disc[]} */ own) => (own.length ? own.map((disc) => discChip(disc)) : t("handover.nothing"));
  return SEATS.map((seat) => playerCard(seat, players[seat], h("div.discs", {}, chips(discs[seat]))));
}

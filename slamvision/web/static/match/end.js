import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { changeSetup, send } from "../lib/store.js";
import { discChip } from "../parts/discs.js";
import { SEATS, button, playerCard, primary, row } from "../parts/widgets.js";

const afresh = { match_id: null, mode: "training" }; // takeover is chosen anew for each match

export const newMatch = () => changeSetup({ ...afresh, step: "reverses", stakes: [[], []] });

export function endText({ mode, winner, players }) {
  if (mode === "takeover") return t("end.takeover");
  return winner === null ? t("end.tie") : t("end.winner", { name: players[winner] });
}

const banner = (sign, text, ...children) =>
  h(
    "section.card.finale",
    {},
    h("span.trophy", { "aria-hidden": true }, sign),
    h("h1", { role: "status" }, text),
    children,
  );

export function tiePanel() {
  const choose = (play_on) => () => send({ kind: "tie", play_on });
  return banner(
    "🤝",
    t("end.tie"),
    row(
      button(t("tie.stand"), choose(false), { id: "stand" }),
      primary(t("tie.play"), choose(true), { id: "play-on" }),
    ),
  );
}

export function endPanel({ match }) {
  const training = match.mode === "training";
  const rematch = () => changeSetup({ ...afresh, step: "mode", stakes: match.coming.stakes });
  const held = (seat) =>
    playerCard(
      seat,
      match.players[seat],
      h(
        "div.discs",
        {},
        match.holdings[seat].map((disc) => discChip(disc)),
      ),
    );
  return [
    banner(
      match.winner === null ? "🤝" : "🏆",
      endText(match),
      h("p", {}, t(training ? "end.training" : "end.holdings")),
      row(
        button(t("end.new"), newMatch, { id: "new-match" }),
        training && primary(t("end.rematch"), rematch, { id: "rematch" }),
      ),
    ),
    !training && SEATS.map(held),
  ];
}

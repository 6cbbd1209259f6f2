// A player's flip rate in each of their latest matches, as bars against their rate over all.

import { h } from "../lib/dom.js";
import { dateAndTime, percent } from "../lib/formats.js";
import { t } from "../lib/language.js";
import { addressOf } from "../lib/place.js";
import { nameKey } from "../parts/catalog.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [400, 130, 40, 8];
const FEWEST_SLOTS = 8; // or one match would be a bar as wide as the chart

const heightOf = (share) => HEIGHT * (1 - share);

export function flipChart({ name, flip_rate }, matches) {
  const own = (match) => ({ match, ...match.slamming[Number(nameKey(match.players[1]) === nameKey(name))] });
  const played = matches
    .map(own)
    .filter(({ discs }) => discs > 0)
    .reverse();
  if (!played.length) return null;
  const slot = (WIDTH - LEFT) / Math.max(FEWEST_SLOTS, played.length);
  const bar = ({ match, flipped, discs }, index) => {
    const y = Math.min(heightOf(flipped / discs), HEIGHT - 2);
    const words = `${match.players.join(" – ")}, ${dateAndTime(match.started_at)}: ${percent(flipped / discs)}`;
    const shape = { x: LEFT + slot * (index + 0.15), y, width: 0.7 * slot, height: HEIGHT - y, rx: 3 };
    return h("a", { href: addressOf("past", match.id), "aria-label": words }, h("rect", shape, h("title", {}, words)));
  };
  const level = (share, kind) => h(`path.${kind}`, { d: `M${LEFT} ${heightOf(share)}H${WIDTH}` });
  const mark = (share) => [level(share, "grid"), h("text", { x: LEFT - 4, y: heightOf(share) + 4 }, percent(share))];
  return h(
    "figure.chart",
    {},
    h(
      "svg",
      { viewBox: `0 ${-MARGIN} ${WIDTH} ${HEIGHT + 2 * MARGIN}` },
      [0, 0.5, 1].map(mark),
      played.map(bar),
      level(flip_rate, "mean"),
    ),
    h("figcaption", {}, t("history.chart")),
  );
}

// Two players' stakes, as cards on which discs are added and corrected. `onStakes` gets them after each change.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { set } from "../lib/store.js";
import { nameKey } from "./catalog.js";
import { addDisc, editDisc } from "./disc_form.js";
import { discButton, fairness, isFair, totalPower } from "./discs.js";
import { SEATS, button, note, playerCard, row } from "./widgets.js";

export const MAX_PLAYER_NAME = 30;

export const areTwins = ([one, other]) => nameKey(one) === nameKey(other);

/** Takes the disc at `index` from that seat, and gives `disc`, if any, to the seat `to`. */
function replaced(before, seat, index, disc, to = seat) {
  const stakes = before.map((stake) => [...stake]);
  stakes[seat].splice(index, 1);
  if (disc) stakes[to].splice(to === seat ? index : stakes[to].length, 0, disc);
  return stakes;
}

export function editStaked(stakes, onStakes, seat, index) {
  const disc = stakes[seat][index];
  const replace = (by, to) => {
    set({ dialog: null });
    onStakes(replaced(stakes, seat, index, by, to));
  };
  const actions = () =>
    row(
      button(["⇄ ", t("disc.pass")], () => replace(disc, 1 - seat), { id: "pass" }),
      button(["✕ ", t("disc.remove")], () => replace(null), { id: "remove" }),
    );
  editDisc(disc, replace, actions);
}

export function nameInput(players, seat, onName) {
  const onchange = ({ target }) => onName(target.value.trim() || null);
  const props = { value: players[seat] ?? "", placeholder: t(`player.${seat}`), maxlength: MAX_PLAYER_NAME, onchange };
  return h("input", { ...props, id: `name${seat}`, "aria-label": t("stakes.name") });
}

export function stakeCards(stakes, onStakes, heading) {
  return SEATS.map((seat) => {
    const chip = (disc, index) =>
      discButton(disc, disc.unsure && t("stakes.check"), () => editStaked(stakes, onStakes, seat, index), {
        class: disc.unsure ? "unsure" : "",
      });
    const add = () => addDisc((disc) => onStakes(replaced(stakes, seat, stakes[seat].length, disc)));
    return playerCard(
      seat,
      [heading(seat), h("output", {}, totalPower(stakes[seat]))],
      h(
        "div.discs",
        {},
        stakes[seat].map(chip),
        button(["+ ", t("disc.add")], add, { id: `add${seat}`, class: "add" }),
      ),
    );
  });
}

/** `power` is what each must stake, if that is fixed. */
export const isPlayable = (stakes, power) => isFair(stakes) && (!power || totalPower(stakes[0]) === power);

const unfair = (text) => note("⚖️", text, { id: "fairness", role: "status", "data-fair": "false" });

export const wrongPower = (stakes, power) =>
  isFair(stakes) && !isPlayable(stakes, power) && unfair(t("restake.power", { power }));

export function balance(stakes, onStakes, names, power) {
  const seat = power ? stakes.findIndex((stake) => totalPower(stake) !== power) : -1;
  if (seat >= 0) return unfair(t("tour.stake.off", { name: names[seat], staked: totalPower(stakes[seat]), power }));
  return fairness(stakes, names, (kept) =>
    onStakes(kept.map((indexes, at) => indexes.map((index) => stakes[at][index]))),
  );
}

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { act, changeSetup, saveSetup, set, state } from "../lib/store.js";
import { addDisc, editDisc } from "../parts/disc_form.js";
import { discButton, fairness, isFair, totalPower } from "../parts/discs.js";
import { boundsOf, faults, liveStage, ring } from "../parts/stage.js";
import { SEATS, button, note, playerCard, playerNames, primary, row } from "../parts/widgets.js";

const NAME_SIZE = 0.07; // of the field's width

/** Takes the disc at `index` from that seat, and gives `disc`, if any, to the seat `to`. */
function replaceDisc(seat, index, disc, to = seat) {
  const stakes = state.table.setup.stakes.map((stake) => [...stake]);
  stakes[seat].splice(index, 1);
  if (disc) stakes[to].splice(to === seat ? index : stakes[to].length, 0, disc);
  set({ dialog: null });
  changeSetup({ stakes });
}

function edit(seat, index, disc) {
  const actions = () =>
    row(
      button(["⇄ ", t("disc.pass")], () => replaceDisc(seat, index, disc, 1 - seat), { id: "pass" }),
      button(["✕ ", t("disc.remove")], () => replaceDisc(seat, index, null), { id: "remove" }),
    );
  editDisc(disc, (edited) => replaceDisc(seat, index, edited), actions);
}

function nameInput(setup, seat) {
  // Not through `act`: the tap that leaves the input must still reach its button.
  const onchange = ({ target }) => {
    const players = state.table.setup.players.with(seat, target.value.trim() || null);
    state.table.setup.players = players;
    saveSetup({ players }).catch((refusal) => set({ refusal }));
  };
  const props = { value: setup.players[seat] ?? "", placeholder: t(`player.${seat}`), maxlength: 30, onchange };
  return h("input", { ...props, id: `name${seat}`, "aria-label": t("stakes.name") });
}

function stakeCard(setup, seat) {
  const stake = setup.stakes[seat];
  const chip = (disc, index) =>
    discButton(disc, disc.unsure && t("stakes.check"), () => edit(seat, index, disc), {
      class: disc.unsure ? "unsure" : "",
    });
  const add = () => addDisc((disc) => replaceDisc(seat, stake.length, disc));
  return playerCard(
    seat,
    [nameInput(setup, seat), h("output", {}, totalPower(stake))],
    h("div.discs", {}, stake.map(chip), button(["+ ", t("disc.add")], add, { id: `add${seat}`, class: "add" })),
  );
}

function halves(field, names) {
  const [x, y, width, height] = boundsOf(field);
  const label = (name, seat) =>
    h("text", { x: x + width * (0.25 + seat / 2), y: y + height, "font-size": NAME_SIZE * width }, name);
  return [h("path.border", { d: `M${x + width / 2} ${y}v${height}` }), names.map(label)];
}

export function stakesScreen({ setup, camera }) {
  const names = playerNames(setup);
  const filming = camera.status === "connected" && camera.field;
  const discs = setup.stakes.flat();
  const wasRead = discs.some((disc) => disc.outline);
  const ringOf = (seat) => (disc, index) =>
    disc.outline &&
    ring(disc.outline, disc.unsure ? "unsure" : "reverse_up", `${disc.power ?? ""}${disc.unsure ? "?" : ""}`, () =>
      edit(seat, index, disc),
    );
  const keep = (kept) =>
    changeSetup({ stakes: kept.map((indexes, seat) => indexes.map((index) => setup.stakes[seat][index])) });
  const read = () => act(() => call("POST", "/table/reading"));
  const twins = names[0] === names[1];
  const unsure = discs.some((disc) => disc.unsure);
  const accept = () => {
    const stakes = setup.stakes.map((stake) => stake.map((disc) => ({ ...disc, unsure: false })));
    changeSetup({ stakes, step: filming && wasRead ? "fronts" : "mode" });
  };
  const panel = h(
    "div.panel",
    {},
    h("h1", {}, t("stakes.title")),
    !wasRead && h("p.lead", {}, t(filming ? "stakes.lay" : "stakes.type")),
    filming && faults(camera),
    SEATS.map((seat) => stakeCard(setup, seat)),
    h("div.group", {}, !(unsure && isFair(setup.stakes)) && fairness(setup.stakes, names, keep)),
    unsure && note("🔍", t("stakes.unsure"), { class: "warning" }),
    twins && note("✏️", t("stakes.twins"), { class: "warning" }),
    row(
      filming &&
        button(["📷 ", t(state.busy ? "reading" : wasRead ? "stakes.again" : "stakes.read")], read, {
          id: "read",
          class: !wasRead && "primary",
        }),
      isFair(setup.stakes) && !twins && primary(t(unsure ? "answer.yes" : "next"), accept, { id: "next" }),
    ),
  );
  if (!filming) return h("div.narrow", {}, panel);
  return h(
    "div.split",
    {},
    liveStage(camera, [halves(camera.field, names), SEATS.map((seat) => setup.stakes[seat].map(ringOf(seat)))]),
    panel,
  );
}

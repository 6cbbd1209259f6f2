import { hideToken, keepConnected, whyDisconnected } from "./lib/api.js";
import { keepAwake } from "./lib/awake.js";
import { h, patch } from "./lib/dom.js";
import { explain } from "./lib/language.js";
import { paintLivePicture } from "./lib/live_picture.js";
import { onChange, set, showTable, state } from "./lib/store.js";
import { announce } from "./match/announcer.js";
import { header } from "./parts/header.js";
import { closeButton } from "./parts/widgets.js";
import { cameraScreen } from "./screens/camera.js";
import { enrolScreen } from "./screens/enrol.js";
import { fieldScreen } from "./screens/field.js";
import { matchScreen } from "./screens/match.js";
import { modeScreen } from "./screens/mode.js";
import { stakesScreen } from "./screens/stakes.js";

const SCREENS = {
  camera: cameraScreen,
  field: fieldScreen,
  reverses: stakesScreen,
  fronts: enrolScreen,
  slammer: enrolScreen,
  slammer_back: enrolScreen,
  mode: modeScreen,
  match: matchScreen,
};
const root = document.getElementById("app");

function alerts() {
  const lasting = state.disconnected ? { code: state.disconnected } : state.table?.problem;
  const dismiss = () => set({ refusal: null });
  return h(
    "div.alerts",
    { role: "alert" },
    lasting && h("p.alert", {}, "⚠ ", explain(lasting)),
    !lasting && state.refusal && h("p.alert", {}, "⚠ ", explain(state.refusal), closeButton(dismiss)),
  );
}

function draw() {
  const { table, dialog } = state;
  const step = table?.setup.step;
  const close = () => set({ dialog: null });
  const page = h(
    "div",
    {},
    header(table),
    alerts(),
    table && h("main", { key: step, "data-step": step, "aria-busy": state.busy }, SCREENS[step](table)),
    dialog && h("dialog", { key: dialog, tabindex: -1, onclose: close }, dialog(), closeButton(close)),
  );
  patch(root, page.children);
  const opened = root.querySelector("dialog:not([open])");
  opened?.showModal();
  opened?.focus(); // not its first control, which could answer a question or raise a phone's keyboard
  if (table) announce(table);
}

hideToken();
onChange(draw);
draw();
keepConnected("/table/live", {
  onMessage(text) {
    state.disconnected = null;
    showTable(JSON.parse(text));
  },
  onClose() {
    const known = state.table;
    whyDisconnected().then((code) => state.table === known && set({ disconnected: code }));
  },
});
window.speechSynthesis?.getVoices(); // they load only once asked for
keepAwake();
paintLivePicture();

// What surrounds every screen: the header, alerts and the open dialog.

import { h, patch } from "../lib/dom.js";
import { explain } from "../lib/language.js";
import { set, state } from "../lib/store.js";
import { closeButton } from "./widgets.js";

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

export function drawPage(header, step, screen) {
  const { dialog } = state;
  const root = document.getElementById("app");
  const close = () => set({ dialog: null });
  const page = h(
    "div",
    {},
    header,
    alerts(),
    screen && h("main", { key: step, "data-step": step, "aria-busy": state.busy }, screen),
    dialog && h("dialog", { key: dialog, tabindex: -1, onclose: close }, dialog(), closeButton(close)),
  );
  patch(root, page.children);
  const opened = root.querySelector("dialog:not([open])");
  opened?.showModal();
  opened?.focus(); // not its first control, which could answer a question or raise a phone's keyboard
}

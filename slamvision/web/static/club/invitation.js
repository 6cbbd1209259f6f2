// The codes that bring players' phones and spectators to a tournament.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { act, state } from "../lib/store.js";
import { link, openDialog } from "../parts/widgets.js";
import { qrCode, troubles } from "../screens/pairing.js";

/** `whom` is "players" or "spectators". It lets phones in, if they are not yet. */
export function invite({ id }, whom) {
  const here = whom === "spectators" && link(t("invite.here"), `/scoreboard#${id}`, { target: "_blank" });
  return act(async () => {
    try {
      await call("PUT", "/pairing");
    } catch (refusal) {
      if (!here || refusal.code !== "no_network") throw refusal;
      return openDialog(() => [h("h2", {}, t("invite.spectators")), h("p", {}, t("error.no_network")), here]);
    }
    const links = (await call("GET", `/tournaments/${id}/links`))[whom];
    return openDialog(() => {
      const chosen = state.ui.link ?? 0;
      return [
        h("h2", {}, t(`invite.${whom}`)),
        h("p", {}, t(`invite.${whom}.hint`)),
        h("div.scan", {}, qrCode(links[chosen].qr), h("code", { id: "invitation" }, links[chosen].url)),
        h("small", {}, t("invite.warning")),
        here,
        troubles(links, chosen),
      ];
    });
  });
}

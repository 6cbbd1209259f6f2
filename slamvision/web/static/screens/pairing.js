import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { setUi } from "../lib/store.js";
import { button, row } from "../parts/widgets.js";

export function qrCode(rows) {
  const squares = rows.flatMap((line, y) => [...line].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const props = { viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": t("pair.code") };
  return h("svg.qr", props, h("path", { d: squares.join("") }));
}

/** A drawing of a phone's screen, with the thing to tap. */
function guidePicture(sign, number) {
  const screen = h(
    "div.mock",
    { "aria-hidden": true },
    h("b", {}, sign),
    h("i"),
    h("i"),
    h("em", {}, t(`pair.tap${number}`)),
    "👆",
  );
  return h("li", {}, screen, t(`pair.step${number}`));
}

export function troubles(links, chosen) {
  const address = ({ url }, index) =>
    button(new URL(url).hostname, () => setUi({ link: index }), { "aria-pressed": index === chosen });
  return h(
    "details",
    {},
    h("summary", {}, t("pair.trouble")),
    h("p", {}, t("pair.wifi")),
    h("p", {}, t("pair.firewall", { port: new URL(links[0].url).port })),
    links.length > 1 && [h("p", {}, t("pair.addresses")), row(links.map(address))],
  );
}

export function pairingPanel({ links }, chosen) {
  const link = links[chosen] ?? links[0];
  return h(
    "section.card.pairing",
    {},
    h(
      "div.scan",
      {},
      qrCode(link.qr),
      h(
        "div",
        {},
        h("h2", {}, t("pair.title")),
        h("p", {}, t("pair.why")),
        h("code", { id: "pairing-link" }, link.url),
      ),
    ),
    h(
      "ol.guide",
      {},
      ["⚠️", "🔓", "📷"].map((sign, index) => guidePicture(sign, index + 1)),
    ),
    troubles(links, chosen),
  );
}

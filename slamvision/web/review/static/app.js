import { h, patch } from "../static/lib/dom.js";
import { language, switchLanguage } from "../static/lib/language.js";
import { onKey } from "./controls.js";
import { desk, inTurn, isDone, onChange, start } from "./desk.js";
import { panel } from "./panel.js";
import { stage } from "./stage.js";
import { explain, t } from "./words.js";

function header() {
  const translate = ({ currentTarget, detail }) => {
    if (detail) currentTarget.blur();
    switchLanguage();
    draw();
  };
  const done = desk.queue.filter(isDone).length;
  const finished = done > 0 && done === desk.queue.length && !desk.unsaved.size;
  return h(
    "header",
    {},
    h("span.brand", {}, h("img", { src: "/static/logo.svg", alt: "" }), "slamvision"),
    h("strong", { id: "progress", role: "status" }, finished ? t("finished") : t("progress", { done, all: desk.queue.length })),
    h("small", { id: "saving" }, t(desk.unsaved.size ? "saving" : "saved")),
    h("button", { type: "button", id: "language", onclick: translate }, language === "pl" ? "English" : "Polski"),
  );
}

function caption({ source, time, status }) {
  const where = [source, time != null && `${time.toFixed(1)} s`].filter(Boolean).join(", ");
  return h("p.words", {}, h("b", { id: "status" }, t(`status.${status}`)), " · ", h("span", { id: "source" }, where));
}

function draw() {
  const { record, fault } = desk;
  const page = h(
    "div",
    {},
    header(),
    h("div.alerts", { role: "alert" }, fault && h("p.alert", {}, "⚠ ", explain(fault))),
    record &&
      h(
        "main.split",
        { "data-picture": record.id },
        h("div.panel", {}, caption(record), stage(), h("small", {}, t("hint"))),
        panel(),
      ),
  );
  patch(document.getElementById("app"), page.children);
}

onChange(draw);
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => desk.unsaved.size && event.preventDefault());
inTurn(start);

// A recording while it is scored. It ends in the match's own screen, which asks about its doubts.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/formats.js";
import { explain, t } from "../lib/language.js";
import { addressOf, moveOn } from "../lib/place.js";
import { act, fetched, setUi, state } from "../lib/store.js";
import { button, link, note } from "../parts/widgets.js";
import { forgetFiles, progressCard } from "./recording.js";

const POLL_MS = 400;

async function watch(path) {
  const { hash } = location;
  for (;;) {
    const view = await call("GET", path).catch(({ code }) =>
      code === "not_found" ? { status: "failed", problem: { code: "forgotten" } } : state.ui.scoring,
    );
    if (location.hash !== hash) return;
    setUi({ scoring: view });
    if (view?.status === "scored") forgetFiles();
    if (view?.status === "scored" && !view.warnings.length) moveOn("match", view.match_id);
    if (["scored", "failed"].includes(view?.status)) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function failure(problem) {
  return h(
    "section.card.narrow",
    { id: "failure" },
    h("h1", {}, t("rec.failed")),
    note("⚠️", explain(problem), { class: "warning", role: "alert" }),
    problem.code === "bad_file" && h("p", { lang: "en" }, problem.detail),
    link(t("rec.again"), addressOf("recording"), { class: "primary" }),
  );
}

export function scoringScreen(id) {
  const path = `/recordings/${Number(id)}`;
  fetched("watching", () => watch(path));
  const view = state.ui.scoring;
  if (!view) return null;
  if (view.status === "failed") return failure(view.problem);
  const cancel = () =>
    act(async () => {
      await call("DELETE", path);
      moveOn("recording");
    });
  return progressCard(
    t(`rec.status.${view.status}`),
    view.progress,
    h("p", {}, percent(view.progress), " · ", t("rec.slams", { count: view.slams })),
    view.warnings.length > 0 && h("p", {}, t("rec.warnings")),
    view.warnings.map((warning) => note("⚠️", warning, { class: "warning", lang: "en" })),
    view.status === "scored"
      ? link(t("rec.open"), addressOf("match", view.match_id), { class: "primary", id: "onward" })
      : button(t("cancel"), cancel, { id: "cancel" }),
  );
}

// Starting, watching and pausing the translation.

import { post } from "./api.js";
import { button, fill, h, messageOf } from "./dom.js";
import { showDownload } from "./download.js";
import { chooseEngine, startRun } from "./engines.js";
import { countOf, durationText, sizeText, timeText } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{all: number, translated: number, proofread?: number}} Counts */

const FAR_OFF = 2 * 60 * 60;

/** @type {Record<string, string>} */
const DOINGS = {
  glossary: "translating names",
  summary: "reading",
  draft: "drafting",
  review: "reviewing",
  correct: "correcting",
  proofread: "proofreading",
};

/** @param {Book} book @param {boolean} draft */
export async function resume(book, draft) {
  if (book.state.engine || (await chooseEngine(book, "Translate"))) {
    await startRun(book.route, book.state.engine ?? { url: "", model: "" }, draft);
    await book.follow();
  }
}

/** @param {Book} book */
export async function pause(book) {
  await post(`${book.route}/pause`);
  await book.follow();
}

/** @param {import('./api.js').Progress | null} progress @returns {{title: string, detail: string, share?: number}} */
function describeRun(progress) {
  if (progress?.download) {
    const { file, have, size } = progress.download;
    return {
      title: "Downloading a model",
      detail: `${sizeText(have)} of ${file}`,
      share: size > 0 ? have / size : undefined,
    };
  }
  if (!progress || progress.share_done + progress.activities.length + progress.awaited.length === 0) {
    return { title: "Starting", detail: progress?.notice ?? "" };
  }
  const { share_done: share, seconds_left: left, activities, awaited } = progress;
  const doings = activities.map(
    ({ stage, chapter }) => `${DOINGS[stage] ?? stage}${chapter > 0 ? ` chapter ${chapter}` : ""}`,
  );
  const detail = messageOf([...awaited.map((server) => `waiting for ${server}`), ...new Set(doings)].join(", "));
  if (activities.some(({ stage }) => stage === "glossary")) {
    return { title: "First, the names", detail, share };
  }
  const finish =
    left !== null &&
    awaited.length === 0 &&
    `. Done in ${durationText(left)}, at about ${timeText(new Date(Date.now() + 1000 * left))}`;
  return { title: `Translating: ${Math.floor(100 * share)}%${finish || ""}`, detail, share };
}

/** @param {Book} book @param {Counts} counts */
function describeRest(book, { all, translated, proofread = translated }) {
  const toAmend = book.amendmentCount;
  if (translated < all) {
    return translated === 0
      ? { title: "Not translated yet", detail: "", action: "Translate" }
      : { title: "Paused", detail: `${countOf(all - translated, "paragraph")} to go.`, action: "Go on" };
  }
  if (proofread < all) {
    return {
      title: "The draft is ready",
      detail: "You can read it now, and have it reviewed and proofread.",
      action: "Proofread it",
    };
  }
  return toAmend > 0
    ? {
        title: "Names have changed",
        detail: `The model has to look at ${countOf(toAmend, "paragraph")}.`,
        action: "Amend them",
      }
    : { title: "The translation is done", detail: "", action: "" };
}

/** @param {Book} book */
export function runPanel(book) {
  const title = h("h2");
  const detail = h("p", { class: "quiet" });
  const bar = h("progress", { "aria-label": "Progress" });
  const failure = h("p", { class: "failure", role: "alert" });
  const actions = h("footer");
  let shownActions = "";

  const draftFirst = async () => {
    await pause(book);
    await resume(book, true);
  };
  /** @param {Counts} counts */
  const update = (counts) => {
    const { running, can_pause: canPause, is_draft: isDraft, progress, engine } = book.state;
    const rest = describeRest(book, counts);
    const run = describeRun(progress);
    fill(title, (running ? run : rest).title);
    fill(detail, (running ? run : rest).detail);
    if (failure.textContent !== messageOf(book.state.failure)) {
      fill(failure, messageOf(book.state.failure));
    }
    bar.hidden = !running;
    bar.toggleAttribute("value", run.share !== undefined);
    if (run.share !== undefined) {
      bar.value = run.share;
    }

    const isFarOff = canPause && !isDraft && (progress?.seconds_left ?? 0) > FAR_OFF && counts.translated < counts.all;
    const wanted = [
      isFarOff &&
        h("span", { class: "quiet" }, "That is far off. A draft is ready sooner, and can be proofread afterwards."),
      isFarOff && button("Draft first", draftFirst),
      canPause && button("Pause", () => pause(book), { title: "Stops the work and frees the card. Nothing is lost." }),
      running && !canPause && h("span", { class: "quiet" }, "It was started elsewhere, and can be stopped there."),
      !running &&
        engine &&
        button(engine.model ? `Model: ${engine.model}` : "Choose the model", () => chooseEngine(book, "Use it"), {
          class: "plain",
        }),
      !running && rest.action && button(rest.action, () => resume(book, false), { class: "primary" }),
      !running &&
        counts.translated === counts.all &&
        button("Download the book", () => showDownload(book), { class: !rest.action && "primary" }),
    ];
    // Buttons that stay the same stay in place, or a click could fall between two of them.
    const labels = wanted.map((each) => (each ? each.textContent : "")).join();
    if (labels !== shownActions) {
      shownActions = labels;
      fill(actions, ...wanted);
    }
  };
  return {
    element: h("section", { class: "card run", "aria-label": "The run" }, title, detail, bar, failure, actions),
    update,
  };
}

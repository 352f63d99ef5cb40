// Starting, watching and pausing the translation.

import { post } from "./api.js";
import { button, fill, h, messageOf } from "./dom.js";
import { showDownload } from "./download.js";
import { chooseEngine } from "./engines.js";
import { goalOf, pause, resume } from "./running.js";
import { buildSteps, isMendedByCpu, questionLines, reworded } from "./setup.js";
import { countOf, durationText, sizeText, timeText } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{all: number, translated: number, proofread: number}} Counts */
/** @typedef {{title: string, detail: string, action?: string, start?: () => Promise<void>}} Rest */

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

/** Whether a run has stopped after the names, as it was asked to. @param {Book} book */
export const hasNamesReady = ({ state }) => state.is_names_only && state.has_finished && !state.running;

/** @param {Counts[]} chapters @returns {Counts} */
function total(chapters) {
  const sum = (/** @type {keyof Counts} */ key) => chapters.reduce((before, counts) => before + counts[key], 0);
  return { all: sum("all"), translated: sum("translated"), proofread: sum("proofread") };
}

/** @param {NonNullable<import('./api.js').Progress['download']>} download @param {string} notice */
function describeDownload({ file, have, size, bytes_per_second: speed }, notice) {
  if (size <= 0) {
    return { title: "Downloading", detail: notice || `${sizeText(have)} of ${file}` };
  }
  const left = speed > 0 ? `, ${durationText((size - have) / speed)} left` : "";
  return {
    title: `Downloading: ${Math.floor((100 * have) / size)}%`,
    detail: notice || `${file}: ${sizeText(have)} of ${sizeText(size)}${left}`,
    share: have / size,
  };
}

/** @param {import('./api.js').Progress['waits'][number]} wait */
function describeWait({ server, cause, seconds }) {
  return `waiting for ${server}${cause && ` (${cause})`}${seconds >= 1 ? `, next try in ${durationText(seconds)}` : ""}`;
}

/** @param {import('./api.js').State} state @returns {{title: string, detail: string, share?: number}} */
function describeRun({ progress, question }) {
  if (question) {
    return { title: question.text, detail: "" };
  }
  if (progress?.download) {
    return describeDownload(progress.download, progress.notice);
  }
  if (!progress || progress.share_done + progress.activities.length + progress.awaited.length === 0) {
    return { title: "Getting ready", detail: messageOf(progress?.notice ?? "") };
  }
  const { share_done: share, seconds_left: left, activities, awaited, waits } = progress;
  const doings = activities.map(
    ({ stage, chapter }) => `${DOINGS[stage] ?? stage}${chapter > 0 ? ` chapter ${chapter}` : ""}`,
  );
  const detail = messageOf([...waits.map(describeWait), ...new Set(doings)].join(", "));
  if (activities.some(({ stage }) => stage === "glossary")) {
    return { title: "First, the names", detail, share };
  }
  const finish =
    left !== null &&
    awaited.length === 0 &&
    `. Done in ${durationText(left)}, at about ${timeText(new Date(Date.now() + 1000 * left))}`;
  return { title: `Translating: ${Math.floor(100 * share)}%${finish || ""}`, detail, share };
}

/**
 * @param {Book} book @param {Counts} chosen those of the chapters to translate @param {Counts} whole
 * @param {boolean} hasUnread @returns {Rest}
 */
function describeRest(book, { all, translated, proofread }, whole, hasUnread) {
  const { failure, options } = book.state;
  const start = () => resume(book, "all");
  const goOn = () => resume(book, book.state.has_finished ? "all" : goalOf(book));
  if (failure) {
    return {
      title: translated === 0 ? "The translation could not start" : "The translation has stopped",
      detail: "",
      action: "Try again",
      start: goOn,
    };
  }
  if (hasNamesReady(book) && translated < all) {
    const detail = "Look through them now. A name is easier to change before the book is full of it.";
    return { title: "The names are ready", detail, action: "Translate the book", start };
  }
  if (translated < all) {
    return translated === 0
      ? { title: "Not translated yet", detail: "", action: "Translate", start: goOn }
      : { title: "Paused", detail: `${countOf(all - translated, "paragraph")} to go.`, action: "Go on", start: goOn };
  }
  if (book.failedStageCount > 0) {
    const detail = `A stage failed on ${countOf(book.failedStageCount, "paragraph")}. The findings say why.`;
    return { title: "Translated, but not all stages ran", detail, action: "Try them again", start: goOn };
  }
  if (proofread < all) {
    const detail = "You can read it now, and have it reviewed and proofread.";
    return { title: "The draft is ready", detail, action: "Proofread it", start };
  }
  if (whole.translated < whole.all) {
    return {
      title: "The chosen chapters are done",
      detail: `The others have ${countOf(whole.all - whole.translated, "paragraph")}.`,
      action: "Translate the rest",
      // With no choice of the book's own, it is the settings' that has to be outranked.
      start: () => post(`${book.route}/options`, { chapters: options.chapters ? "" : "1-" }).then(start),
    };
  }
  if (book.amendmentCount > 0) {
    const detail = `The model has to look at ${countOf(book.amendmentCount, "paragraph")}.`;
    return { title: "Names have changed", detail, action: "Amend them", start };
  }
  return { title: hasUnread ? "The translation is incomplete" : "The translation is done", detail: "" };
}

/** @param {Book} book @param {Counts} counts */
function actionsInRun(book, { all, translated }) {
  const { can_pause: canPause, progress, question } = book.state;
  const agree = async () => {
    await post(`${book.route}/agree`, { question: question?.id });
    await book.follow();
  };
  const draftFirst = async () => {
    await pause(book);
    await resume(book, "draft");
  };
  if (question) {
    return [button("Not now", () => pause(book)), button("Yes, go ahead", agree, { class: "primary" })];
  }
  if (!canPause) {
    return [h("span", { class: "quiet" }, "It was started elsewhere, and can be stopped there.")];
  }
  const isFarOff = goalOf(book) === "all" && (progress?.seconds_left ?? 0) > FAR_OFF && translated < all;
  return [
    isFarOff &&
      h("span", { class: "quiet" }, "That is far off. A draft is ready sooner, and can be proofread afterwards."),
    isFarOff && button("Draft first", draftFirst),
    button("Pause", () => pause(book), { title: "Stops the work and frees the GPU. Nothing is lost." }),
  ];
}

/** @param {Book} book @param {Counts} counts @param {Rest} rest */
function actionsAtRest(book, { all, translated }, { action, start }) {
  const { engine, failure } = book.state;
  const models = [engine?.model, engine?.proofreader?.model, engine?.on_cpu && "on the CPU"].filter(Boolean).join(", ");
  const useCpu = async () => {
    await post(`${book.route}/engine`, { on_cpu: true });
    await resume(book, goalOf(book));
  };
  return [
    engine &&
      button(models ? `Model: ${models}` : "Choose the model", () => chooseEngine(book, "Use it"), { class: "plain" }),
    isMendedByCpu(failure) && button("Use the CPU, which is much slower", useCpu),
    translated === 0 &&
      !failure &&
      (hasNamesReady(book)
        ? button("Look at the names", () => (location.hash = book.link("names")))
        : button("Names first", () => resume(book, "names"), { title: "Stops after the names, to edit them." })),
    action && start && button(action, start, { class: "primary" }),
    translated === all && button("Download the book", () => showDownload(book), { class: !action && "primary" }),
  ];
}

/** @param {Book} book */
export function runPanel(book) {
  const title = h("h2");
  const detail = h("p", { class: "quiet" });
  const asked = h("ul", { class: "files" });
  const bar = h("progress", { "aria-label": "Progress" });
  const failure = h("p", { class: "failure", role: "alert" });
  const steps = h("div");
  const actions = h("footer");
  let shownActions = "";

  /** @param {Counts[]} chapters @param {string[]} log @param {boolean} hasUnread */
  const update = (chapters, log, hasUnread) => {
    const { running, question, chapter_ranges: ranges } = book.state;
    const isChosen = (/** @type {number} */ number) =>
      ranges.length === 0 || ranges.some(([first, last]) => first <= number && number <= last);
    const counts = total(chapters.filter((_, index) => isChosen(index + 1)));
    const rest = describeRest(book, counts, total(chapters), hasUnread);
    const run = describeRun(book.state);
    fill(title, (running ? run : rest).title);
    fill(detail, (running ? run : rest).detail);
    if (failure.textContent !== reworded(book.state.failure)) {
      fill(failure, reworded(book.state.failure));
    }
    const wantedSteps = buildSteps(book.state.failure, log);
    if (wantedSteps[0]?.textContent !== steps.firstChild?.textContent) {
      fill(steps, ...wantedSteps);
    }
    bar.hidden = !running || question !== null;
    bar.toggleAttribute("value", run.share !== undefined);
    if (run.share !== undefined) {
      bar.value = run.share;
    }

    // Buttons that stay the same stay in place, or a click could fall between two of them.
    const wanted = running ? actionsInRun(book, counts) : actionsAtRest(book, counts, rest);
    const labels = [question?.id, ...wanted.map((each) => (each ? each.textContent : ""))].join();
    if (labels !== shownActions) {
      shownActions = labels;
      fill(asked, ...questionLines(question));
      fill(actions, ...wanted);
    }
  };
  return {
    element: h(
      "section",
      { class: "card run", "aria-label": "The run" },
      title,
      detail,
      asked,
      bar,
      failure,
      steps,
      actions,
    ),
    update,
  };
}

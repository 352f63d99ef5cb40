// Starting, watching and pausing the translation.

import { post } from "./api.js";
import { button, fill, h, messageOf } from "./dom.js";
import { showDownload } from "./download.js";
import { chooseEngine } from "./engines.js";
import { goalOf, pause, resume } from "./running.js";
import { buildSteps, isMendedByCpu, questionLines, reworded } from "./setup.js";
import { durationText, labelOf, sizeText, t, timeText } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{all: number, translated: number, proofread: number}} Counts */
/** @typedef {{title: string, detail: string, action?: string, start?: () => Promise<void>}} Rest */

const FAR_OFF = 2 * 60 * 60;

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
    return { title: t("run.downloading"), detail: notice || t("run.partOf", { part: sizeText(have), whole: file }) };
  }
  const left = speed > 0 ? `, ${t("run.left", { time: durationText((size - have) / speed) })}` : "";
  return {
    title: `${t("run.downloading")}: ${Math.floor((100 * have) / size)}%`,
    detail: notice || `${file}: ${t("run.partOf", { part: sizeText(have), whole: sizeText(size) })}${left}`,
    share: have / size,
  };
}

/** @param {import('./api.js').Progress['waits'][number]} wait */
function describeWait({ server, cause, seconds }) {
  const next = seconds >= 1 ? `, ${t("run.nextTry", { time: durationText(seconds) })}` : "";
  return `${t("run.waitingFor", { server })}${cause && ` (${cause})`}${next}`;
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
    return { title: t("run.gettingReady"), detail: messageOf(progress?.notice ?? "") };
  }
  const { share_done: share, seconds_left: left, activities, awaited, waits } = progress;
  const doings = activities.map(({ stage, chapter }) =>
    chapter > 0 ? t("run.inChapter", { doing: labelOf("doing", stage), chapter }) : labelOf("doing", stage),
  );
  const detail = messageOf([...waits.map(describeWait), ...new Set(doings)].join(", "));
  if (activities.some(({ stage }) => stage === "glossary")) {
    return { title: t("run.namesNow"), detail, share };
  }
  const finish =
    left !== null &&
    awaited.length === 0 &&
    `. ${t("run.doneIn", { time: durationText(left), at: timeText(new Date(Date.now() + 1000 * left)) })}`;
  return { title: `${t("run.translating")}: ${Math.floor(100 * share)}%${finish || ""}`, detail, share };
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
      title: translated === 0 ? t("run.couldNotStart") : t("run.stopped"),
      detail: "",
      action: t("run.tryAgain"),
      start: goOn,
    };
  }
  if (hasNamesReady(book) && translated < all) {
    const detail = t("run.namesReadyAbout");
    return { title: t("run.namesReady"), detail, action: t("run.translateBook"), start };
  }
  if (translated < all) {
    return translated === 0
      ? { title: t("text.blank"), detail: "", action: t("run.translate"), start: goOn }
      : {
          title: t("run.paused"),
          detail: t("run.toGo", { count: all - translated }),
          action: t("run.goOn"),
          start: goOn,
        };
  }
  if (book.failedStageCount > 0) {
    const detail = t("run.failedOn", { count: book.failedStageCount });
    return { title: t("run.stagesFailed"), detail, action: t("run.tryStages"), start: goOn };
  }
  if (proofread < all) {
    const detail = t("run.draftReadyAbout");
    return { title: t("run.draftReady"), detail, action: t("run.proofread"), start };
  }
  if (whole.translated < whole.all) {
    return {
      title: t("run.chosenDone"),
      detail: t("run.othersHave", { count: whole.all - whole.translated }),
      action: t("run.translateRest"),
      // With no choice of the book's own, it is the settings' that has to be outranked.
      start: () => post(`${book.route}/options`, { chapters: options.chapters ? "" : "1-" }).then(start),
    };
  }
  if (book.amendmentCount > 0) {
    const detail = t("run.toAmend", { count: book.amendmentCount });
    return { title: t("run.namesChanged"), detail, action: t("run.amend"), start };
  }
  return { title: hasUnread ? t("run.incomplete") : t("run.done"), detail: "" };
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
    return [button(t("run.notNow"), () => pause(book)), button(t("run.agree"), agree, { class: "primary" })];
  }
  if (!canPause) {
    return [h("span", { class: "quiet" }, t("run.elsewhere"))];
  }
  const isFarOff = goalOf(book) === "all" && (progress?.seconds_left ?? 0) > FAR_OFF && translated < all;
  return [
    isFarOff && h("span", { class: "quiet" }, t("run.farOff")),
    isFarOff && button(t("run.draftFirst"), draftFirst),
    button(t("run.pause"), () => pause(book), { title: t("run.pauseAbout") }),
  ];
}

/** @param {Book} book @param {Counts} counts @param {Rest} rest */
function actionsAtRest(book, { all, translated }, { action, start }) {
  const { engine, failure } = book.state;
  const models = [engine?.model, engine?.proofreader?.model, engine?.on_cpu && t("run.onCpu")]
    .filter(Boolean)
    .join(", ");
  const useCpu = async () => {
    await post(`${book.route}/engine`, { on_cpu: true });
    await resume(book, goalOf(book));
  };
  return [
    engine &&
      button(models ? t("run.model", { models }) : t("run.chooseModel"), () => chooseEngine(book, t("engine.use")), {
        class: "plain",
      }),
    isMendedByCpu(failure) && button(t("run.useCpu"), useCpu),
    translated === 0 &&
      !failure &&
      (hasNamesReady(book)
        ? button(t("run.lookAtNames"), () => (location.hash = book.link("names")))
        : button(t("run.namesFirst"), () => resume(book, "names"), { title: t("run.namesFirstAbout") })),
    action && start && button(action, start, { class: "primary" }),
    translated === all && button(t("run.download"), () => showDownload(book), { class: !action && "primary" }),
  ];
}

/** @param {Book} book */
export function runPanel(book) {
  const title = h("h2");
  const detail = h("p", { class: "quiet" });
  const asked = h("ul", { class: "files" });
  const bar = h("progress", { "aria-label": t("run.progress") });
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
      { class: "card run", "aria-label": t("run.title") },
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

// Where the book stands: the run, a map of the chapters, and what the work has cost.

import { get } from "./api.js";
import { attempt, button, fill, h } from "./dom.js";
import { showExchange } from "./exchange.js";
import { showOptions } from "./options.js";
import { runPanel } from "./run-panel.js";
import { unreadSection } from "./unread.js";
import { countOf, durationText, figure, titleOf } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{stage: string, requests: number, retries: number, prompt_tokens: number, reply_tokens: number,
 *   seconds: number}} StageCost */
/** @typedef {{proofread: number[], stages: StageCost[], cost: number | null, timeline: string, log: string[],
 *   ledger: {unread: import('./unread.js').Unread[]} | null,
 *   last_run: {seconds: number, servers: {server: string, idle_seconds: number}[]} | null}} Report */
/** @typedef {{all: number, translated: number, proofread: number, edited: number, flagged: number}} Tally */

const BETWEEN_REPORTS = 5000;

/** @param {Book} book @param {import('./api.js').Unit[]} units @param {Report | undefined} report */
function tallyChapters(book, units, report) {
  const chapters = book.info.chapters.map((_, index) => ({
    all: 0,
    translated: 0,
    proofread: report?.proofread[index] ?? 0,
    edited: 0,
    flagged: 0,
  }));
  for (const unit of units.filter(({ skipped }) => !skipped)) {
    const tally = chapters[unit.chapter - 1];
    tally.all += 1;
    tally.translated += Number(unit.text !== null);
    tally.edited += Number(unit.edited);
    tally.flagged += Number(book.findingsOf(unit).length > 0);
  }
  return chapters;
}

/** @param {Book} book @param {Tally} tally @param {number} number */
function chapterTile(book, tally, number) {
  const about =
    `${number}. ${book.chapterName(number)}: ${tally.translated} of ${countOf(tally.all, "paragraph")} translated, ` +
    `${tally.edited} edited, ${tally.flagged} to look at`;
  const isActive = book.state.progress?.activities.some(({ chapter }) => chapter === number);
  const tile = h(
    "a",
    { class: isActive ? "tile active" : "tile", href: book.link("text", number), title: about, "aria-label": about },
    h("span", { class: "number" }, String(number)),
    h("bdi", {}, book.chapterName(number)),
    tally.flagged > 0 && h("span", { class: "flags" }, String(tally.flagged)),
  );
  tile.style.setProperty("--drafted", `${(100 * tally.translated) / (tally.all || 1)}%`);
  tile.style.setProperty("--proofread", `${(100 * tally.proofread) / (tally.all || 1)}%`);
  return tile;
}

/** @param {Report} report */
function reportSection({ stages, cost: price, timeline, last_run: lastRun }) {
  const heads = ["Stage", "Requests", "Retries", "Tokens read", "Tokens written", "Time"];
  const row = (/** @type {StageCost} */ cost) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, titleOf(cost.stage)),
      ...[cost.requests, cost.retries, cost.prompt_tokens, cost.reply_tokens].map((number) =>
        h("td", {}, figure(number)),
      ),
      h("td", {}, durationText(cost.seconds)),
    );
  const idle = lastRun?.servers.map(
    ({ server, idle_seconds: seconds }) => ` ${server} was idle for ${durationText(seconds)}.`,
  );
  return [
    stages.length > 0 && h("h2", {}, "Run report"),
    stages.length > 0 &&
      h(
        "div",
        { class: "card scrolls" },
        h(
          "table",
          {},
          h("thead", {}, h("tr", {}, ...heads.map((head) => h("th", { scope: "col" }, head)))),
          h("tbody", {}, ...stages.map(row)),
        ),
      ),
    lastRun &&
      h("p", { class: "quiet" }, `The latest run has taken ${durationText(lastRun.seconds)}.${idle?.join("")}`),
    price !== null && h("p", {}, `The book has cost ${price.toFixed(4)} so far, as the service reports it.`),
    timeline &&
      h("img", {
        class: "timeline",
        alt: "What each server did, over the time of the latest run",
        src: `data:image/svg+xml,${encodeURIComponent(timeline)}`,
      }),
  ];
}

/** @param {Book} book */
function describeBook({ info, state: { options } }) {
  return [
    `${info.from.name} to ${info.to.name}`,
    options.series && `volume ${options.volume} of ${options.series}`,
    options.chapters && `${/^\d+$/.test(options.chapters) ? "chapter" : "chapters"} ${options.chapters}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @type {import('./main.js').View} */
export async function overviewView(desk, _, signal) {
  const { book } = desk;
  const units = await book.whole();
  const figures = h("dl", { class: "figures" });
  const map = h("nav", {
    class: book.info.chapters.length > 60 ? "map dense" : "map",
    "aria-label": "Map of the chapters",
  });
  const about = h("span", { class: "quiet" });
  const unread = h("div");
  const reported = h("section");
  const log = h("pre", { class: "card log", tabindex: 0 });
  const messages = h("details", { class: "messages", hidden: true }, h("summary", {}, "Messages of the run"), log);
  const panel = runPanel(book);
  /** @type {Report | undefined} */
  let report;
  let drawn = "";

  const update = () => {
    const chapters = tallyChapters(book, units, report);
    const sum = (/** @type {keyof Tally} */ key) => chapters.reduce((total, tally) => total + tally[key], 0);
    panel.update(
      chapters.map((tally) => (report ? tally : { ...tally, proofread: tally.translated })),
      report?.log ?? [],
      Boolean(report?.ledger?.unread.length),
    );
    fill(about, describeBook(book));
    const picture = JSON.stringify([chapters, book.state.progress?.activities.map(({ chapter }) => chapter)]);
    if (picture !== drawn && !map.querySelector(":focus-visible")) {
      drawn = picture;
      fill(map, ...chapters.map((tally, index) => chapterTile(book, tally, index + 1)));
      fill(
        figures,
        ...Object.entries({
          Translated: `${figure(sum("translated"))} of ${figure(sum("all"))}`,
          Proofread: figure(sum("proofread")),
          "Edited by you": figure(sum("edited")),
          "To look at": figure(sum("flagged")),
        }).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
      );
    }
  };

  // The report reads the whole store, so it is asked for less often than the state.
  let asked = { at: 0, version: -1, running: false };
  const followReport = async () => {
    const { version, running } = book.state;
    if (
      running !== asked.running ||
      (running
        ? Date.now() - asked.at > BETWEEN_REPORTS && (version !== asked.version || messages.open)
        : version !== asked.version)
    ) {
      asked = { at: Date.now(), version, running };
      report = /** @type {Report} */ (await get(`${book.route}/report`));
      fill(unread, unreadSection(report.ledger?.unread ?? []));
      fill(reported, ...reportSection(report));
      fill(
        log,
        report.log
          .filter((line) => !/^\d+%/.test(line))
          .slice(-20)
          .join("\n"),
      );
      messages.hidden = report.log.length === 0 && !book.state.can_pause;
    }
    update();
  };
  update();
  attempt(followReport);
  book.on("state", signal, () => attempt(followReport));

  const key = (/** @type {string} */ name, /** @type {string} */ text) => h("span", { class: `key ${name}` }, text);
  return {
    element: h(
      "div",
      { class: "page" },
      h("h1", { dir: "auto" }, book.info.title),
      h(
        "footer",
        { class: "about" },
        about,
        button("Options", () => showOptions(book), { class: "plain" }),
        button("Edit in Word", () => showExchange(book), { class: "plain" }),
      ),
      panel.element,
      unread,
      figures,
      h("h2", {}, "Chapters"),
      map,
      h(
        "p",
        { class: "quiet keys", "aria-hidden": "true" },
        key("drafted", "drafted"),
        key("proofread", "proofread"),
        key("flagged", "to look at"),
      ),
      reported,
      messages,
    ),
  };
}

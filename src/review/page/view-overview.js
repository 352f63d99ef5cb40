// Where the book stands: the run, a map of the chapters, and what the work has cost.

import { get } from "./api.js";
import { attempt, button, fileButton, fill, h } from "./dom.js";
import { showExchange } from "./exchange.js";
import { showOptions } from "./options.js";
import { runPanel } from "./run-panel.js";
import { unreadSection } from "./unread.js";
import { newsCard, updateBook } from "./updating.js";
import { durationText, figure, labelOf, languagesOf, t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {{stage: string, requests: number, retries: number, prompt_tokens: number, reply_tokens: number,
 *   seconds: number}} StageCost */
/** @typedef {{proofread: number[], stages: StageCost[], cost: number | null, timeline: string, log: string[],
 *   ledger: {unread: import('./unread.js').Unread[]} | null,
 *   last_run: {seconds: number, servers: {server: string, idle_seconds: number}[]} | null}} Report */
/** @typedef {{all: number, translated: number, proofread: number, edited: number, approved: number,
 *   flagged: number}} Tally */

const BETWEEN_REPORTS = 5000;

/** @param {Book} book @param {import('./api.js').Unit[]} units @param {Report | undefined} report */
function tallyChapters(book, units, report) {
  const chapters = book.info.chapters.map((_, index) => ({
    all: 0,
    translated: 0,
    proofread: report?.proofread[index] ?? 0,
    edited: 0,
    approved: 0,
    flagged: 0,
  }));
  for (const unit of units.filter(({ skipped }) => !skipped)) {
    const tally = chapters[unit.chapter - 1];
    tally.all += 1;
    tally.translated += Number(unit.text !== null);
    tally.edited += Number(unit.edited);
    tally.approved += Number(unit.approved);
    tally.flagged += Number(book.findingsOf(unit).length > 0);
  }
  return chapters;
}

/** @param {Book} book @param {Tally} tally @param {number} number */
function chapterTile(book, tally, number) {
  const about = `${number}. ${book.chapterName(number)}: ${t("overview.tile", { ...tally, count: tally.all })}`;
  const isActive = book.state.progress?.activities.some(({ chapter }) => chapter === number);
  const tile = h(
    "a",
    { class: isActive ? "tile active" : "tile", href: book.link("text", number), title: about, "aria-label": about },
    h("span", { class: "number" }, String(number)),
    h("bdi", {}, book.chapterName(number)),
    tally.all > 0 && tally.approved === tally.all && h("span", { class: "tick" }, "✓"),
    tally.flagged > 0 && h("span", { class: "flags" }, String(tally.flagged)),
  );
  tile.style.setProperty("--drafted", `${(100 * tally.translated) / (tally.all || 1)}%`);
  tile.style.setProperty("--proofread", `${(100 * tally.proofread) / (tally.all || 1)}%`);
  tile.style.setProperty("--approved", `${(100 * tally.approved) / (tally.all || 1)}%`);
  return tile;
}

/** @param {Report} report */
function reportSection({ stages, cost: price, timeline, last_run: lastRun }) {
  const heads = [
    t("report.stage"),
    t("report.requests"),
    t("report.retries"),
    t("report.read"),
    t("report.written"),
    t("report.time"),
  ];
  const row = (/** @type {StageCost} */ cost) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, labelOf("stage", cost.stage)),
      ...[cost.requests, cost.retries, cost.prompt_tokens, cost.reply_tokens].map((number) =>
        h("td", {}, figure(number)),
      ),
      h("td", {}, durationText(cost.seconds)),
    );
  const idle = lastRun?.servers.map(
    ({ server, idle_seconds: seconds }) => ` ${t("report.idle", { server, time: durationText(seconds) })}`,
  );
  return [
    stages.length > 0 && h("h2", {}, t("report.title")),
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
    lastRun && h("p", { class: "quiet" }, t("report.taken", { time: durationText(lastRun.seconds) }), idle?.join("")),
    price !== null && h("p", {}, t("report.cost", { price: price.toFixed(4) })),
    timeline &&
      h("img", {
        class: "timeline",
        alt: t("report.timeline"),
        src: `data:image/svg+xml,${encodeURIComponent(timeline)}`,
      }),
  ];
}

/** @param {Book} book */
function describeBook({ info, state: { options } }) {
  return [
    languagesOf(info),
    options.series && t("overview.volume", { volume: options.volume, series: options.series }),
    options.chapters &&
      t(/^\d+$/.test(options.chapters) ? "overview.chapter" : "overview.chapters", { numbers: options.chapters }),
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
    "aria-label": t("overview.map"),
  });
  const about = h("span", { class: "quiet" });
  const unread = h("div");
  const reported = h("section");
  const log = h("pre", { class: "card log", tabindex: 0 });
  const messages = h("details", { class: "messages", hidden: true }, h("summary", {}, t("overview.messages")), log);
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
          [t("overview.translated")]: t("run.partOf", { part: figure(sum("translated")), whole: figure(sum("all")) }),
          [t("overview.proofread")]: figure(sum("proofread")),
          [t("overview.edited")]: figure(sum("edited")),
          [t("approve.approved")]: t("run.partOf", { part: figure(sum("approved")), whole: figure(sum("all")) }),
          [t("overview.flagged")]: figure(sum("flagged")),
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
        button(t("options.title"), () => showOptions(book), { class: "plain" }),
        button(t("word.title"), () => showExchange(book), { class: "plain" }),
        fileButton(t("update.choose"), (file) => updateBook(book, file)),
      ),
      newsCard(book),
      panel.element,
      unread,
      figures,
      h("h2", {}, t("common.chapters")),
      map,
      h(
        "p",
        { class: "quiet keys", "aria-hidden": "true" },
        key("drafted", t("overview.keyDrafted")),
        key("proofread", t("overview.keyProofread")),
        key("approved", t("overview.keyApproved")),
        key("flagged", t("overview.keyFlagged")),
      ),
      reported,
      messages,
    ),
  };
}

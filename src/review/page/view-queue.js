// The paragraphs that have findings, the worst first, or those with open comments. One that is settled keeps its
// place, so nothing jumps.

import { button, fill, h, showViewAgain } from "./dom.js";
import { dismissAllButton } from "./findings.js";
import { Spread } from "./spread.js";
import { figure, labelOf, t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */

/** In the address it stands where a kind of finding does. */
export const COMMENTS = "comments";

/** @type {import('./main.js').View} */
export async function queueView(desk, [kind = ""], signal) {
  const { book } = desk;
  const [all] = await Promise.all([book.whole(), kind === COMMENTS && book.comments.load()]);
  const findingsOf = (/** @type {Unit} */ unit) => book.findingsOf(unit).filter((each) => !kind || each.kind === kind);
  const isWaiting = (/** @type {Unit} */ unit) =>
    kind === COMMENTS ? book.comments.on(unit).some(({ resolved }) => !resolved) : findingsOf(unit).length > 0;
  const weight = (/** @type {Unit} */ unit) => findingsOf(unit).reduce((sum, { severity }) => sum + 100 ** severity, 0);
  const units = all.filter(isWaiting).sort((first, second) => weight(second) - weight(first));
  const listed = new Set(units);

  const spread = new Spread(desk, units, signal, (unit) =>
    h(
      "a",
      { class: "caption", href: book.link("text", unit.chapter, unit.id) },
      `${unit.chapter}. `,
      h("bdi", {}, book.chapterName(unit.chapter)),
    ),
  );
  const summary = h("p", { class: "quiet queue-summary", role: "status" });
  const kinds = h("nav", { class: "chips", "aria-label": t("queue.kinds") });

  const update = () => {
    /** @type {Map<string, number>} */
    const counts = new Map(kind && kind !== COMMENTS ? [[kind, 0]] : []);
    for (const finding of all.flatMap((unit) => book.findingsOf(unit))) {
      counts.set(finding.kind, (counts.get(finding.kind) ?? 0) + 1);
    }
    const chip = (/** @type {string} */ each, /** @type {string} */ text) =>
      h("a", { href: book.link("queue", each), "aria-current": each === kind && "true" }, text);
    const { openCount } = book.comments;
    fill(
      kinds,
      counts.size > 0 && chip("", t("queue.all")),
      ...[...counts].sort().map(([each, count]) => chip(each, `${labelOf("finding", each)} ${figure(count)}`)),
      (openCount > 0 || kind === COMMENTS) && chip(COMMENTS, `${t("comment.many")} ${figure(openCount)}`),
    );

    const open = all.filter(isWaiting);
    const fresh = open.filter((unit) => !listed.has(unit)).length;
    const count = open.length;
    const waiting = kind === COMMENTS ? t("queue.commented", { count }) : t("queue.waiting", { count });
    fill(
      summary,
      count > 0 ? waiting : kind || openCount === 0 ? t("queue.empty") : t("queue.noFindings"),
      fresh > 0 && button(t("queue.showNew", { count: fresh }), showViewAgain, { class: "small" }),
      dismissAllButton(desk, open.flatMap(findingsOf)),
    );
  };
  update();
  book.on("change", signal, update);

  spread.element.classList.add("queue");
  spread.element.classList.toggle("of-findings", kind !== COMMENTS);
  return {
    element: h(
      "div",
      { class: "page wide" },
      h("h1", {}, t("view.queue")),
      summary,
      kinds,
      units.length > 0 && spread.element,
    ),
    shown: () => spread.goTo(units[0], false),
  };
}

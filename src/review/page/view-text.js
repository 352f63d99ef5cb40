// One chapter, to read and edit.

import { chapterToShow, chapterTurners } from "./chapters.js";
import { button, fill, h } from "./dom.js";
import { dismissAllButton } from "./findings.js";
import { Spread } from "./spread.js";
import { figure, t } from "./wording.js";

/** How much of the chapter is approved, and what can be done to all of it at once. */
function chapterProgress(
  /** @type {import('./desk.js').Desk} */ desk,
  /** @type {import('./api.js').Unit[]} */ units,
  /** @type {AbortSignal} */ signal,
) {
  const element = h("footer", { class: "approval" });
  let shown = "";
  const update = () => {
    const approved = units.filter((unit) => unit.approved).length;
    const findings = units.flatMap((unit) => desk.book.findingsOf(unit));
    const isDone = approved === units.length;
    const now = JSON.stringify([approved, findings]);
    if (now !== shown) {
      shown = now;
      fill(
        element,
        h("progress", { max: units.length, value: approved, "aria-label": t("approve.approved") }),
        h("span", { class: "quiet" }, t("approve.progress", { done: figure(approved), all: figure(units.length) })),
        dismissAllButton(desk, findings),
        button(isDone ? t("approve.withdrawChapter") : t("approve.chapter"), () => desk.approve(units, !isDone), {
          class: "small",
        }),
      );
    }
  };
  update();
  desk.book.on("change", signal, update);
  return units.length > 0 && element;
}

/** @type {import('./main.js').View} */
export async function textView(desk, place, signal) {
  const { book } = desk;
  const { number, unitId } = await chapterToShow(book, place);
  const units = await book.chapter(number);
  const spread = new Spread(desk, units, signal);
  const { above, below } = chapterTurners(book, "text", number, signal);
  return {
    element: h(
      "div",
      { class: "page wide" },
      h("h1", { class: "unseen" }, book.chapterName(number)),
      above,
      chapterProgress(
        desk,
        units.filter(({ skipped }) => !skipped),
        signal,
      ),
      spread.element,
      below,
    ),
    shown: () => {
      spread.goTo(book.unit(unitId), false);
      document.activeElement?.closest(".row")?.scrollIntoView({ block: "center" });
    },
  };
}

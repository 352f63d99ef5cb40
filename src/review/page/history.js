// What each stage has done to a paragraph, and why.

import { get } from "./api.js";
import { button, h, inLanguage, showDialog } from "./dom.js";
import { wordDiff } from "./excerpts.js";
import { hasWords } from "./own-marks.js";
import { typeset } from "./typeset.js";
import { labelOf, t, timeText } from "./wording.js";

/** @typedef {import('./api.js').Revision} Revision */

const ONE_SITTING = 2 * 60 * 1000;

/** @type {Record<string, string>} */
const STANDINGS = { late: t("history.late"), proposed: t("history.proposed"), declined: t("history.proposed") };

/** @param {Revision} revision */
const isTyped = ({ stage, reason, model, standing }) => stage === "edit" && !reason && !model && standing === "taken";

/** Typing stores a revision at each pause. Those of one sitting are shown as one. @param {Revision[]} revisions */
function joinSittings(revisions) {
  /** @type {Revision[]} */
  const joined = [];
  for (const revision of revisions) {
    const last = joined[joined.length - 1];
    if (
      last &&
      isTyped(last) &&
      isTyped(revision) &&
      Date.parse(revision.created) - Date.parse(last.created) < ONE_SITTING
    ) {
      joined[joined.length - 1] = { ...revision, parent: last.parent };
    } else {
      joined.push(revision);
    }
  }
  return joined;
}

/** @param {import('./desk.js').Desk} desk @param {import('./api.js').Unit} unit */
export async function showHistory(desk, unit) {
  const { book } = desk;
  await book.save();
  /** @type {{revisions: Revision[]}} */
  const { revisions } = await get(`${book.route}/history`, { unit: unit.id });

  /** @param {Revision} revision @param {(chosen: Revision) => void} restore */
  const entry = (revision, restore) => {
    const parent = revisions.find(({ id }) => id === revision.parent);
    const hasNewWords = parent && parent.text !== revision.text && hasWords(parent.text);
    const about = [revision.model, timeText(new Date(revision.created)), STANDINGS[revision.standing]];
    return h(
      "li",
      { class: revision.standing },
      h(
        "header",
        {},
        h("b", {}, labelOf("stage", revision.stage)),
        h("span", { class: "quiet" }, about.filter(Boolean).join(" · ")),
        revision.id === unit.revision
          ? h("span", { class: "badge" }, t("history.current"))
          : button(t("history.restore"), () => restore(revision), { class: "small" }),
      ),
      !hasWords(revision.text) && h("p", { class: "quiet" }, t("text.leftOut")),
      revision.reason && h("p", { class: "reason", dir: "auto" }, revision.reason),
      h(
        "p",
        { class: "prose", ...inLanguage(book.info.to) },
        ...(hasNewWords ? wordDiff(parent.text, revision.text) : [typeset(revision.text, unit)]),
      ),
    );
  };
  /** @type {Revision | undefined} */
  const chosen = await showDialog(t("history.title"), (close) => [
    h(
      "p",
      { class: "prose quiet", tabindex: -1, autofocus: true, ...inLanguage(book.info.from) },
      typeset(unit.source, unit),
    ),
    revisions.length === 0 && h("p", {}, t("history.empty")),
    h(
      "ol",
      { class: "history" },
      ...joinSittings(revisions)
        .reverse()
        .map((revision) => entry(revision, close)),
    ),
  ]);
  if (!chosen) {
    return;
  }
  const reason = t("reason.restored", {
    stage: labelOf("stage", chosen.stage).toLowerCase(),
    day: chosen.created.slice(0, 10),
  });
  if (await desk.put(unit, hasWords(chosen.text) ? chosen.text : null, reason)) {
    desk.offerUndo(t("history.restored"));
  }
}

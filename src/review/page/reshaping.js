// Joining a paragraph to the one before it, leaving it out, and bringing it back.

import { get } from "./api.js";
import { toast } from "./dom.js";
import { JOINT, hasWords, isJoined } from "./own-marks.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./desk.js').Desk} Desk */

/** @param {Desk} desk @param {Unit} unit */
export async function toggleJoint(desk, unit) {
  const { book } = desk;
  const units = await book.chapter(unit.chapter);
  const earlier = units.slice(0, units.indexOf(unit)).filter((each) => each.role !== "label" && !book.isLeftOut(each));
  const previous = earlier[earlier.length - 1];
  const text = book.textOf(unit);
  if (isJoined(text)) {
    desk.type(unit, text.slice(JOINT.length), false);
  } else if (previous?.role === "paragraph" && !previous.skipped && hasWords(text)) {
    desk.type(unit, JOINT + text, false);
  } else {
    toast(hasWords(text) ? t("edit.nothingToJoin") : t("text.blank"));
  }
}

/** It comes back as its last revision with words. @param {Desk} desk @param {Unit} unit */
export async function toggleLeftOut(desk, unit) {
  const { book } = desk;
  if (!book.isLeftOut(unit)) {
    if (await desk.put(unit, null, t("reason.leftOut"))) {
      desk.offerUndo(t("edit.wasLeftOut"));
    }
    return;
  }
  /** @type {{revisions: import('./api.js').Revision[]}} */
  const { revisions } = await get(`${book.route}/history`, { unit: unit.id });
  const last = revisions.filter(({ standing, text }) => ["taken", "late"].includes(standing) && hasWords(text));
  const chosen = last.filter(({ standing }) => standing === "taken").pop() ?? last.pop();
  if (chosen) {
    await desk.put(unit, chosen.text, t("reason.broughtBack"));
  } else {
    toast(t("edit.nothingToBringBack"));
  }
}

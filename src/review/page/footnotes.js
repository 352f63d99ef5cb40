// A translator's footnotes. One is written in a dialog, and shown in the margin of its paragraph.

import { button, h, inLanguage, onKeys, showDialog, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { hasWords, notesOf, withNote } from "./own-marks.js";
import { plainOf } from "./tagged.js";
import { typeset } from "./typeset.js";
import { t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./desk.js').Desk} Desk */

/** @param {Desk} desk @param {Unit} unit @param {string} note @returns {Promise<string | undefined>} */
function askForNote({ book }, unit, note) {
  const versions = [note];
  const latest = () => versions[versions.length - 1];
  const editor = new Editor(unit, book.info, (text) => versions.push(text), t("note.text"));
  const undo = () => {
    versions.splice(Math.max(versions.length - 1, 1));
    editor.show(latest());
  };
  editor.show(note);
  /** @type {Promise<string | undefined>} */
  const answer = showDialog(t("note.title"), (close) => {
    const save = () => close(latest().trim());
    return [
      h(
        "div",
        { class: "note-box", keydown: (event) => onKeys(event, { Enter: save, "Ctrl+Z": undo }) },
        editor.element,
      ),
      h(
        "footer",
        {},
        h("span", { class: "quiet" }, t("note.about")),
        ...emphasisButtons(editor),
        button(t("common.save"), save, { class: "primary" }),
      ),
    ];
  });
  editor.focus(plainOf(note).length);
  return answer;
}

/** @param {Editor} editor */
export function emphasisButtons(editor) {
  const toggle = (/** @type {'i' | 'b'} */ letter, /** @type {string} */ sign, /** @type {string} */ name) =>
    button(sign, () => editor.toggle(letter), {
      class: `plain look-${letter}`,
      "aria-label": name,
      title: `${name} (Ctrl+${letter.toUpperCase()})`,
      mousedown: (event) => event.preventDefault(), // keeps the selection
    });
  return [toggle("i", t("tool.italicsSign"), t("pair.italics")), toggle("b", t("tool.boldSign"), t("pair.bold"))];
}

/** At the caret, or else at the paragraph's end. @param {Desk} desk @param {Unit} unit @param {Editor} editor */
export async function addNote(desk, unit, editor) {
  const held = editor.hold();
  if (!held.plain.trim()) {
    toast(t("text.blank"));
    return;
  }
  const note = await askForNote(desk, unit, "");
  if (note && hasWords(note)) {
    held.addNote(note);
  }
}

/** @param {Desk} desk @param {Unit} unit @param {number} index @param {string} note */
const setNote = (desk, unit, index, note) => desk.type(unit, withNote(desk.book.textOf(unit), index, note), false);

/** @param {Desk} desk @param {Unit} unit @param {number} index */
export async function editNote(desk, unit, index) {
  const before = notesOf(desk.book.textOf(unit))[index];
  const note = await askForNote(desk, unit, before);
  if (note !== undefined && note !== before) {
    setNote(desk, unit, index, note);
  }
}

/** @param {Desk} desk @param {Unit} unit */
export const notesInMargin = (desk, unit) =>
  notesOf(desk.book.textOf(unit)).map((note, index) =>
    h(
      "div",
      { class: "note own", role: "group", "aria-label": t("note.title") },
      h(
        "header",
        {},
        h("b", {}, `* ${t("tool.note")}`),
        button(t("common.edit"), () => editNote(desk, unit, index), { class: "small plain" }),
        button(t("common.remove"), () => setNote(desk, unit, index, ""), { class: "small plain" }),
      ),
      h("p", { class: "prose", ...inLanguage(desk.book.info.to) }, typeset(note, unit)),
    ),
  );

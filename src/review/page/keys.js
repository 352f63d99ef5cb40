// The list of the keys.

import { h, showDialog } from "./dom.js";
import { t } from "./wording.js";

const KEYS = {
  [t("keys.anywhere")]: [
    ["1 … 8", t("keys.views")],
    ["Ctrl+Z, Ctrl+Shift+Z", t("keys.undo")],
    ["?", t("keys.these")],
  ],
  [t("keys.onParagraph")]: [
    ["J, K", t("keys.step")],
    ["N", t("keys.nextFinding")],
    ["Enter", t("common.edit")],
    ["O", t("keys.approve")],
    ["A", t("keys.dismiss")],
    ["U", t("keys.useProposal")],
    ["C", t("comment.title")],
    ["H", t("history.title")],
    ["M", t("ask.title")],
    ["Delete", t("keys.leaveOut")],
    ["[, ]", t("keys.turn")],
  ],
  [t("keys.editing")]: [
    ["Enter, Alt+↓, Alt+↑", t("keys.step")],
    ["Ctrl+Shift+Enter", t("keys.approve")],
    ["Ctrl+Enter", t("keys.dismiss")],
    ["Ctrl+I, Ctrl+B", t("keys.emphasis")],
    ["Shift+Enter", t("tool.splitHint")],
    ["Backspace", t("keys.join")],
    ["Ctrl+Alt+F", t("note.title")],
    ["Ctrl+Alt+V", t("keys.variants")],
    ["Ctrl+Alt+M", t("comment.title")],
    ["Esc", t("keys.stop")],
  ],
};

export const showKeys = () =>
  showDialog(t("keys.title"), () =>
    Object.entries(KEYS).flatMap(([where, keys], index) => [
      h("h3", index === 0 ? { tabindex: -1, autofocus: true } : {}, where),
      h("dl", { class: "shortcuts" }, ...keys.flatMap(([key, effect]) => [h("dt", {}, key), h("dd", {}, effect)])),
    ]),
  );

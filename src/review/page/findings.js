// Findings and proposals in the margin of a paragraph.

import { button, h, inLanguage } from "./dom.js";
import { wordDiff } from "./excerpts.js";
import { hasWords } from "./own-marks.js";
import { plainOf, replaceWords } from "./tagged.js";
import { labelOf, t } from "./wording.js";

/** @typedef {import('./api.js').Unit} Unit */
/** @typedef {import('./api.js').Finding} Finding */
/** @typedef {import('./desk.js').Desk} Desk */

/** @param {Finding} finding */
export const isProposal = (finding) => finding.text !== undefined;

/** The text with what a finding says it should be, if the wrong words stand in just one place.
 * @param {Finding} finding @param {string} text */
export function fixFor(finding, text) {
  const [, wrong, right] = /"([^"]+)" should be "([^"]+)"/.exec(finding.message) ?? [];
  const around = wrong && !isProposal(finding) ? plainOf(text).split(wrong) : [];
  return around.length === 2
    ? replaceWords(text, around[0].length, around[0].length + wrong.length, plainOf(right))
    : undefined;
}

/** A check's finding goes when the text is right. A reviewer's has to be closed. */
async function fix(/** @type {Desk} */ desk, /** @type {Unit} */ unit, /** @type {Finding} */ finding) {
  const fixed = fixFor(finding, desk.book.textOf(unit));
  if (fixed && (await desk.put(unit, fixed, finding.message)) && finding.kind === "note") {
    await desk.dismiss([finding]);
  }
}

/**
 * Unless one is named, the newest. One with no words is to leave the paragraph out.
 * @param {Desk} desk @param {Unit} unit
 */
export function useProposal(desk, unit, proposal = desk.book.findingsOf(unit).find(isProposal)) {
  const text = proposal?.text ?? "";
  return proposal && desk.put(unit, hasWords(text) ? text : null, t("reason.proposal", { about: proposal.message }));
}

/** @param {Desk} desk @param {Unit} unit @param {Finding} finding */
export function findingInMargin(desk, unit, finding) {
  const text = desk.book.textOf(unit);
  const dismiss = () => desk.dismiss([finding]);
  const proposal = () => [
    h("p", { class: "prose", ...inLanguage(desk.book.info.to) }, ...wordDiff(text, finding.text ?? "", 60)),
    h(
      "footer",
      {},
      button(t("proposal.use"), () => useProposal(desk, unit, finding), { class: "small primary" }),
      button(t("proposal.decline"), dismiss, { class: "small" }),
    ),
  ];
  return h(
    "div",
    { class: "note", role: "note", "data-severity": finding.severity },
    h(
      "header",
      {},
      h("b", {}, labelOf("finding", finding.kind, finding.label)),
      fixFor(finding, text) && button(t("margin.fix"), () => fix(desk, unit, finding), { class: "small plain" }),
      !isProposal(finding) && button(t("dismiss.one"), dismiss, { class: "small plain", title: t("dismiss.about") }),
    ),
    h("p", { dir: "auto" }, finding.message),
    ...(isProposal(finding) ? proposal() : []),
  );
}

/** A proposal is someone's work, so it is never closed along with other findings. */
export function dismissAllButton(/** @type {Desk} */ desk, /** @type {Finding[]} */ findings) {
  const areProposals = findings.every(isProposal);
  const chosen = findings.filter((finding) => areProposals || !isProposal(finding));
  const count = chosen.length;
  const dismiss = async () => {
    await desk.dismiss(chosen);
    desk.offerUndo(t("dismiss.done", { count }));
  };
  const label = areProposals ? t("dismiss.proposals", { count }) : t("dismiss.all", { count });
  return count > 1 && button(label, dismiss, { class: "small", title: t("dismiss.about") });
}

// Starting and pausing a run.

import { post } from "./api.js";
import { chooseEngine, isReady } from "./engines.js";
import { t } from "./wording.js";

/** @typedef {import('./book.js').Book} Book */
/** @typedef {'all' | 'draft' | 'names'} Goal */

/** The run asks before it downloads anything. @param {string} route @param {Goal} goal */
export const startRun = (route, goal) =>
  post(`${route}/run`, { draft: goal === "draft", names_only: goal === "names", may_ask: true });

/** That of the latest run. @param {Book} book @returns {Goal} */
export const goalOf = ({ state }) => (state.is_names_only ? "names" : state.is_draft ? "draft" : "all");

/** @param {Book} book @param {Goal} goal */
export async function resume(book, goal) {
  if (isReady(book.state.engine) || (await chooseEngine(book, t("run.translate")))) {
    await startRun(book.route, goal);
    await book.follow();
  }
}

/** @param {Book} book */
export async function pause(book) {
  await post(`${book.route}/pause`);
  await book.follow();
}

/**
 * A run keeps the glossary and the options that it started with, so it stops while they change.
 * @template Result @param {Book} book @param {() => Promise<Result>} change
 */
export async function whilePaused(book, change) {
  if (!book.state.can_pause) {
    return change();
  }
  await pause(book);
  try {
    return await change();
  } finally {
    await resume(book, goalOf(book));
  }
}

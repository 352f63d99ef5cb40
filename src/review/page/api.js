// The server's routes, and the shapes of what they give.

import { t } from "./wording.js";

/**
 * @typedef {{tag: string, name: string, right_to_left: boolean}} Language
 * @typedef {{id: string, title: string, folder: string, from: Language, to: Language, running: boolean,
 *   error?: string}} BookEntry
 * @typedef {BookEntry & {chapters: string[], formats: string[]} & import('./punctuation.js').Typography} BookInfo
 * @typedef {{books: BookEntry[], removed: BookEntry[], series: string[], library: string, to: string,
 *   largest_book: number}} Shelf
 * @typedef {{kind: 'literal' | 'note' | 'break' | 'object', text: string}} Mark
 * @typedef {{id: number, chapter: number, role: string, source: string, skipped: string, text: string | null,
 *   revision: number, edited: boolean, approved: boolean, marks?: Record<string, Mark>}} Unit
 * @typedef {{unit: number, kind: string, label: string, message: string, severity: number,
 *   awaits_amendment: boolean, proposal?: number, text?: string}} Finding
 * @typedef {{id: number, parent: number, stage: string, model: string, text: string, reason: string,
 *   standing: string, created: string}} Revision
 * @typedef {{id: number, unit: number, chapter: number, author: string, text: string, quote: string, created: string,
 *   resolved: boolean}} Comment
 * @typedef {{outcome: string, revision: number, remark: string}} EditResult
 * @typedef {{url: string, model: string, has_key: boolean, needs_key: boolean}} StoredServer
 * @typedef {StoredServer & {proofreader: StoredServer | null, on_cpu: boolean}} Engine
 * @typedef {Record<'style' | 'chapters' | 'honorifics' | 'name_order' | 'series' | 'volume', string>} Options
 * @typedef {{id: string, text: string, details: string[]}} Question
 * @typedef {{share_done: number, seconds_left: number | null, awaited: string[], notice: string,
 *   waits: {server: string, cause: string, seconds: number}[],
 *   activities: {stage: string, chapter: number, tokens_per_second: number}[],
 *   download: {file: string, have: number, size: number, bytes_per_second: number} | null}} Progress
 * @typedef {{version: number, source: string, running: boolean, can_pause: boolean, is_draft: boolean,
 *   is_names_only: boolean, has_finished: boolean, progress: Progress | null, question: Question | null,
 *   failure: string, engine: Engine | null, options: Options, chapter_ranges: [number, number][]}} State
 * @typedef {Record<string, string | number>} Query
 */

/** Moves the token from the address, where it would be bookmarked and shared, to the browser's storage. */
export function takeToken() {
  const given = /^#token=(\w+)$/.exec(location.hash);
  if (given) {
    localStorage.setItem("token", given[1]);
    history.replaceState(null, "", "#/");
  }
}

/** @param {string} route @param {Query} query @param {RequestInit} options */
async function request(route, query, options) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const headers = {
    Authorization: `Bearer ${localStorage.getItem("token")}`,
    "Content-Type": "application/octet-stream",
  };
  const response = await fetch(`/api/${route}?${search}`, { ...options, headers }).catch(() => {
    throw new Error(t("bar.noAnswer"));
  });
  if (!response.ok) {
    throw new Error((await response.json()).error, { cause: response.status });
  }
  return response;
}

/** @param {string} route @param {Query} query */
export const get = async (route, query = {}) => (await request(route, query, {})).json();

/** @param {string} route @param {Query} query */
export const getFile = async (route, query) => (await request(route, query, {})).blob();

/** @param {string} route @param {Query} query @param {File} body */
export const postFile = async (route, query, body) => (await request(route, query, { method: "POST", body })).json();

/** @param {string} route @param {object} value */
export async function post(route, value = {}) {
  const body = JSON.stringify(value);
  // A short request can outlive its page, which saves the last words typed before a tab is closed.
  return (await request(route, {}, { method: "POST", body, keepalive: body.length < 16000 })).json();
}

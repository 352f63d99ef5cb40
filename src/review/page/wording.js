// Numbers, times and kinds, in words.

/** @param {number} number */
export const figure = (number) => Math.round(number).toLocaleString("en");

/** @param {number} count @param {string} noun */
export const countOf = (count, noun, plural = `${noun}s`) => `${figure(count)} ${count === 1 ? noun : plural}`;

/** @param {number} bytes */
export const sizeText = (bytes) =>
  bytes < 2 ** 30 ? `${figure(bytes / 2 ** 20)} MiB` : `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** @param {number} seconds */
export function durationText(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) {
    return `${Math.round(seconds)} s`;
  }
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** With its day, unless that is today. @param {Date} date */
export function timeText(date) {
  const time = date.toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" });
  const day = date.toLocaleDateString("en", { weekday: "short", day: "numeric", month: "short" });
  return date.toDateString() === new Date().toDateString() ? time : `${day}, ${time}`;
}

/** @type {Record<string, string>} */
const KIND_NAMES = {
  note: "Reviewer’s note",
  proposal: "Proposed change",
  coinage: "Coined word",
  tags: "Formatting",
  leftover: "Left in the source language",
  unchanged: "Same as the source",
  fallback: "Drafted by the other model",
  regendered: "Gender changed",
  renamed: "Name changed",
};

/** Of a finding or a stage. @param {string} kind */
export const kindName = (kind) => KIND_NAMES[kind] ?? kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("-", " ");

// Typed quote marks and dashes become those that the book is set with.

/** @typedef {{quotes: string, dash: string, dialogue_dash: string}} Typography */

/** How many quotations are open, and whether the last character opened one. */
function quotationsIn(/** @type {string} */ text, /** @type {string[]} */ quotes) {
  let depth = 0;
  let hasJustOpened = false;
  for (const character of text.replace(/(?<=\p{L})’(?=\p{L})/gu, "")) {
    const closes = depth > 0 && character === quotes[((depth - 1) % 2) * 2 + 1];
    hasJustOpened = !closes && character === quotes[(depth % 2) * 2];
    depth += Number(hasJustOpened) - Number(closes);
  }
  return { depth, hasJustOpened };
}

/** @param {string} before @param {string[]} quotes */
function quoteMarkAfter(before, quotes) {
  const { depth, hasJustOpened } = quotationsIn(before, quotes);
  // After a dash, an open quotation is speech that breaks off.
  const opens = hasJustOpened || /(^|[\s([])$/.test(before) || (depth === 0 && /[—–:：]$/.test(before));
  return opens || (depth === 0 && /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}。、，]$/u.test(before))
    ? quotes[(depth % 2) * 2]
    : quotes[(Math.max(depth - 1, 0) % 2) * 2 + 1];
}

/**
 * What a paragraph should be up to the caret once a character is typed, if not simply the two together.
 * A hyphen is known to be a dash only by what follows it: a space, or after two hyphens also a letter.
 * @param {string} before @param {string} typed @param {Typography} typography
 */
export function punctuated(before, typed, { quotes, dash, dialogue_dash: dialogueDash }) {
  if (typed === '"') {
    return quotes ? before + quoteMarkAfter(before, [...quotes]) : undefined;
  }
  const isSpace = typed === " ";
  const written = isSpace ? /(?:(?:^|\s+)[-–—]|\s*(?<!-)--)$/.exec(before) : /\s*(?<!-)--$/.exec(before);
  const wanted = written?.index === 0 ? dialogueDash : dash;
  return written && wanted && (isSpace || /^\p{L}$/u.test(typed))
    ? before.slice(0, written.index) + wanted + (isSpace ? "" : typed)
    : undefined;
}

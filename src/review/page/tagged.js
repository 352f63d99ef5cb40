// Tagged text, as in `I <i1>said</i1> no.<x2/>`. Offsets count the words only, and no change here can lose a tag.
// A translator's note counts as one tag, with its words in it.

const TAG = /(<n0>.*?<\/n0>|<\/?[a-z]\d+\/?>)/;
const EVERY_TAG = new RegExp(TAG, "g");
const EMPTY_PAIR = /<([a-z]\d+)><\/\1>/;

/** Words at the even indices, and tags at the odd ones. @param {string} tagged */
export const piecesOf = (tagged) => tagged.split(TAG);

/** @param {string} tagged @returns {string[]} */
export const tagsOf = (tagged) => tagged.match(EVERY_TAG) ?? [];

/** @param {string} tagged */
export const plainOf = (tagged) => tagged.replace(EVERY_TAG, "");

/** @param {string} tag */
export const isNote = (tag) => tag.startsWith("<n0>");

/** "i1" for each of its tags. @param {string} tag */
export const nameOf = (tag) => tag.replace(/[</>]/g, "");

/** An unseen joiner keeps a typed `<i1>` from being a tag. @param {string} typed */
export const asWords = (typed) => typed.replace(/<(?=\/?[a-z]\d+\/?>)/g, "<\u2060");

/**
 * A pair with no words in it has been given up. One of the source's is kept at the end, from where it can be put to use
 * again.
 * @param {string} tagged
 */
export function setEmptyPairsAside(tagged) {
  let shown = tagged;
  let spare = "";
  for (let pair = EMPTY_PAIR.exec(shown); pair; pair = EMPTY_PAIR.exec(shown)) {
    shown = shown.replace(pair[0], "");
    spare += pair[1].slice(1) === "0" ? "" : pair[0];
  }
  return { shown, spare };
}

/**
 * The new words take the formatting of the first that they replace, or else of the word before them.
 * @param {string} tagged @param {number} from @param {number} to @param {string} words
 */
export function replaceWords(tagged, from, to, words) {
  let end = 0;
  let isPlaced = false;
  return piecesOf(tagged)
    .map((piece, index) => {
      if (index % 2) {
        return piece;
      }
      const start = end;
      end += piece.length;
      const takesThem = !isPlaced && (from < to ? from < end : from <= end);
      isPlaced ||= takesThem;
      return asWords(
        piece.slice(0, Math.max(from - start, 0)) + (takesThem ? words : "") + piece.slice(Math.max(to - start, 0)),
      );
    })
    .join("");
}

/** Where a pair's words are. @param {string} tagged @param {string} name */
export function spanOf(tagged, name) {
  const offsetOf = (/** @type {string} */ tag) => plainOf(tagged.slice(0, tagged.indexOf(tag))).length;
  return { from: offsetOf(`<${name}>`), to: offsetOf(`</${name}>`) };
}

/** @param {string} tagged */
function isNested(tagged) {
  const open = [];
  for (const tag of tagsOf(tagged).filter((each) => !each.endsWith("/>") && !isNote(each))) {
    if (!tag.startsWith("</")) {
      open.push(nameOf(tag));
    } else if (open.pop() !== nameOf(tag)) {
      return false;
    }
    if (open.filter((name) => name.startsWith("a")).length > 1) {
      return false;
    }
  }
  return true;
}

/** Each way to put a tag at an offset: there are several where other tags stand. */
function placings(/** @type {string} */ tagged, /** @type {string} */ tag, /** @type {number} */ offset) {
  const found = [];
  let start = 0;
  let passed = 0;
  for (const [index, piece] of piecesOf(tagged).entries()) {
    if (index % 2 === 0 && offset >= start && offset <= start + piece.length) {
      const at = passed + offset - start;
      found.push(tagged.slice(0, at) + tag + tagged.slice(at));
    }
    start += index % 2 ? 0 : piece.length;
    passed += piece.length;
  }
  return found;
}

/**
 * Puts a pair around other words, or a single mark after them. Undefined if the pair would straddle another.
 * @param {string} tagged @param {string} name @param {number} from @param {number} to
 */
export function moveTag(tagged, name, from, to) {
  const rest = tagged.replace(new RegExp(`</?${name}/?>`, "g"), "");
  if (tagged.includes(`<${name}/>`)) {
    return placings(rest, `<${name}/>`, to).pop();
  }
  return placings(rest, `<${name}>`, from)
    .reverse()
    .flatMap((each) => placings(each, `</${name}>`, to))
    .find(isNested);
}

/**
 * The one stretch in which two texts differ, given that they end alike for no more than `longestEnd` characters.
 * @param {string} before @param {string} after
 */
export function differenceOf(before, after, longestEnd = Infinity) {
  const shorter = Math.min(before.length, after.length);
  let end = 0;
  while (end < Math.min(shorter, longestEnd) && before[before.length - 1 - end] === after[after.length - 1 - end]) {
    end += 1;
  }
  let from = 0;
  while (from < shorter - end && before[from] === after[from]) {
    from += 1;
  }
  return { from, to: before.length - end, words: after.slice(from, after.length - end) };
}

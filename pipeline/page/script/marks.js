// Two texts or two lines of markup, each with only what differs marked.

const MARKS = ["del", "ins"]; // by side
const TAG_PARTS = /<\/?[^\s<>/]+|\s+[^\s<>="]+="[^"]*"?|\/?>|[^<]+|</g;
const WORDS = /[\p{L}\p{M}]+|[^]/gu; // each digit is one, so that a rounding shows
const INK = /([^\p{Z}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}])/gu; // a character that leaves no gap
const BLANKS = { " ": "space", "\n": "newline", "\t": "tab" };

const withoutGaps = (text) => text.match(INK)?.join("") ?? "";
const partsOf = (line) => line.match(TAG_PARTS) ?? [];
const attributeIn = (part) => part.match(/^\s+([^\s<>="]+)="/)?.[1];
const isDeclaration = (part) => /^\s+xmlns[:=]/.test(part);
const localName = (name) => name.replace(/^.*[:}]/, "");

/** Two lists as runs {old, now, same}, by their longest common subsequence. Fragments are short. */
function runsOf(old, now) {
  const longest = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      longest[i][j] =
        old[i] === now[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const runs = [];
  for (let i = 0, j = 0; i < old.length || j < now.length;) {
    const same = old[i] === now[j];
    if (runs.at(-1)?.same !== same) runs.push({ same, old: [], now: [] });
    const isLost = !same && i < old.length && (j === now.length || longest[i + 1][j] >= longest[i][j + 1]);
    if (same || isLost) runs.at(-1).old.push(old[i++]);
    if (!isLost) runs.at(-1).now.push(now[j++]);
  }
  return runs;
}

/** Two texts, each with what lies between their common first and last words marked. */
function markedWords(oldText, newText) {
  if (oldText !== newText && withoutGaps(oldText) === withoutGaps(newText))
    return markedGaps(oldText, newText);
  const [old, now] = [oldText, newText].map((text) => text.match(WORDS) ?? []);
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === now.at(-1 - end)) end++;
  // A last digit that two numbers share by chance would split the mark.
  const isDigit = (word) => /^\d$/.test(word);
  const splitsNumber = (words) =>
    words.length - end > start && isDigit(words.at(-end)) && isDigit(words.at(-end - 1));
  while (end > 0 && [old, now].some(splitsNumber)) end--;
  const [lost, gained] = [old, now].map((words) => words.slice(start, words.length - end).join(""));
  const [before, after] = [old.slice(0, start), old.slice(old.length - end)].map((words) => words.join(""));
  return [
    [wrapping(before), mark("del", lost, gained), wrapping(after)],
    [wrapping(before), mark("ins", gained, lost), wrapping(after)],
  ];
}

/** Two texts that differ only in blanks and unseen characters, with just those marked. */
function markedGaps(...texts) {
  const sides = texts.map((text) => text.split(INK));
  return sides.map((parts, side) => {
    const pieces = [""]; // equal and marked in turn
    parts.forEach((part, at) => {
      if (part === sides[1 - side][at]) pieces[pieces.length - 1] += part;
      else pieces.push(part, "");
    });
    return pieces.map((piece, at) => (at % 2 ? mark(MARKS[side], piece, "") : wrapping(piece)));
  });
}

/** What one side has in place of `other`, spelled so that the two cannot look equal. */
function mark(element, text, other) {
  if (!text) return null;
  if (!withoutGaps(text)) {
    const spelled = (each) =>
      Object.hasOwn(BLANKS, each) ? h("span", { class: BLANKS[each] }, each) : visible(each);
    return h(element, {}, [...text].map(spelled));
  }
  if (!other && attributeIn(text)) return [" ", h(element, {}, wrapping(text.trimStart()))];
  const looksEqual = text.normalize("NFKC") === other.normalize("NFKC");
  return h(element, {}, looksEqual ? visible(text, /([^ -~])/u) : wrapping(text));
}

const markedWhole = (lines) => lines.map((line, side) => mark(MARKS[side], line, ""));

/** A start tag with one attribute marked whole. */
const withAttribute = (line, side, name) =>
  partsOf(line).map((part) => (attributeIn(part) === name ? mark(MARKS[side], part, "") : unbroken(part)));

function markedNameAndValue(...attributes) {
  if (attributes.includes("")) return markedWhole(attributes);
  const [old, now] = attributes.map((text) => text.match(/^([^=]*)([^]*)$/).slice(1));
  const [names, values] = [0, 1].map((half) => markedWords(old[half], now[half]));
  return [0, 1].map((side) => [names[side], values[side]]);
}

/** Two start tags with what differs in one attribute marked. The others have their own causes. */
function markedAttribute(lines, name, newName = name) {
  const sides = lines.map(partsOf);
  const find = (side, fits) => sides[side].find((part) => attributeIn(part) && fits(attributeIn(part)));
  const isReprefixed = (each) => localName(each) === localName(newName) && !find(0, (old) => old === each);
  const old = find(0, (each) => each === name);
  const own = [old, find(1, (each) => each === newName) ?? (old && find(1, isReprefixed))];
  // What differs is then the namespace that a prefix stands for.
  if (own[0] === own[1]) return markedLines(lines, isDeclaration);
  const marked = markedNameAndValue(own[0] ?? "", own[1] ?? "");
  return sides.map((parts, side) => parts.map((part) => (part === own[side] ? marked[side] : unbroken(part))));
}

/** Two lines with what differs marked, if only in the parts that `isOwn`. Attributes pair in any order. */
function markedLines(lines, isOwn) {
  if (!isOwn && lines.includes("")) return markedWhole(lines);
  const sides = lines.map((line) => partsOf(line).map((text) => ({ text, name: attributeIn(text) })));
  function pair(old, now) {
    const marked = markedWords(...[old, now].map((parts) => parts.map((part) => part.text).join("")));
    [old, now].forEach(([first], side) => first && (first.marked = marked[side]));
  }
  const named = (side, name) => sides[side].filter((part) => part.name === name);
  const names = distinct(sides.flat().map((part) => part.name)).filter(Boolean);
  for (const name of names) pair(named(0, name), named(1, name));
  const lone = sides.map((parts, side) =>
    parts.filter((part) => part.name && named(1 - side, part.name).length === 0),
  );
  if (lone.every((parts) => parts.length === 1)) pair(...lone); // one attribute under another name
  const [old, now] = [0, 1].map((side) => named(side, undefined));
  for (const run of runsOf(...[old, now].map((parts) => parts.map((part) => part.text)))) {
    const [lost, gained] = [old.splice(0, run.old.length), now.splice(0, run.now.length)];
    for (let at = 0; at < Math.max(lost.length, gained.length); at++)
      pair(lost.slice(at, at + 1), gained.slice(at, at + 1));
  }
  const draw = ({ text, marked }) => (!isOwn || isOwn(text) ? marked : unbroken(text));
  return sides.map((parts) => parts.map(draw));
}

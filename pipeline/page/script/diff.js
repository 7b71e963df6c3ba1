// Two fragments side by side, line against line, with only what differs marked.

const TAG_PARTS = /<\/?[^\s<>/]+|\s+[^\s<>="]+="[^"]*"|\/?>|[^<]+|</g;
const CONTEXT = 2; // equal lines that are kept on each side of a fold
const WORDS = /[\p{L}\p{M}]+|[^]/gu; // each digit is one, so that a rounding shows
const BLANKS = { " ": "space", "\n": "newline", "\t": "tab" };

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

/** What one side has in place of `other`, spelled so that the two cannot look equal. */
function mark(element, text, other) {
  if (!text) return null;
  const unblank = (each) => each.replace(/\s/g, "");
  if (unblank(text) === unblank(other)) {
    const parts = text
      .split(/([ \n\t])/)
      .map((part) =>
        Object.hasOwn(BLANKS, part) ? h("span", { class: BLANKS[part] }, part) : visible(part),
      );
    return h(element, {}, parts);
  }
  if (!other && text.startsWith(" ") && text.endsWith('"')) return [" ", mark(element, text.slice(1), "")];
  const looksEqual = text.normalize("NFKC") === other.normalize("NFKC");
  return h(element, {}, looksEqual ? visible(text, /([^ -~])/u) : wrapping(text));
}

/** Two lines of markup. Given an attribute, only that is marked: the others have their own causes. */
function markedLines(oldLine, newLine, attribute) {
  const [old, now] = [oldLine, newLine].map((line) => line.match(TAG_PARTS) ?? []);
  const own = [old, now].map((parts) =>
    parts.findIndex((part) => attribute && part.trimStart().startsWith(`${attribute}="`)),
  );
  if (own.some((at) => at >= 0)) {
    const marked = markedWords(old[own[0]] ?? "", now[own[1]] ?? "");
    return [old, now].map((parts, side) =>
      parts.map((part, at) => (at === own[side] ? marked[side] : wrapping(part))),
    );
  }
  const pairs = runsOf(old, now).flatMap((run) =>
    run.old.length === run.now.length
      ? run.old.map((part, at) => markedWords(part, run.now[at]))
      : [markedWords(run.old.join(""), run.now.join(""))],
  );
  return [0, 1].map((side) => pairs.map((pair) => pair[side]));
}

/** A fragment with one element a line, each {text, depth}. It is split only where nothing stands between tags. */
function linesOf(fragment) {
  let depth = 0;
  return (fragment ? fragment.split(/(?<=>)(?=<)/) : []).map((text) => {
    const count = (pattern) => text.match(pattern)?.length ?? 0;
    const [outside, closes] = [depth, text.startsWith("</")];
    depth = Math.max(0, depth + count(/<[^/!?]/g) - count(/<\/|\/>/g));
    return { text, depth: closes ? depth : outside };
  });
}

/** The cells of both sides, row by row; null where a side has no line. */
function diffRows(hit) {
  const [old, now] = [hit.expected, hit.actual].map(linesOf);
  const attribute = hit.to === null && hit.cause.attribute;
  const cell = (line, content) =>
    line && h("div", { class: "line", style: `--depth: ${line.depth}` }, content);
  const runs = runsOf(...[old, now].map((lines) => lines.map((line) => line.text)));
  return runs.flatMap((run) => {
    const rows = Array.from({ length: Math.max(run.old.length, run.now.length) }, (_, at) => {
      const [left, right] = [
        at < run.old.length ? old.shift() : null,
        at < run.now.length ? now.shift() : null,
      ];
      const [lost, gained] = markedLines(left?.text ?? "", right?.text ?? "", attribute);
      return [cell(left, lost), cell(right, gained)];
    });
    const folded = rows.length - 2 * CONTEXT;
    const fold = () => h("div", { class: "absent" }, `${folded} equal lines`);
    return run.same && folded > 1 ? rows.toSpliced(CONTEXT, folded, [fold(), fold()]) : rows;
  });
}

function sideBySide(hit) {
  const rows = diffRows(hit);
  function side(position, label, line, absent) {
    const cells = rows.map((row) => row[position]);
    return h(
      "div",
      { class: `side ${label.toLowerCase()}` },
      h("div", { class: "label" }, label, line ? `, line ${number(line)}` : ""),
      cells.some(Boolean)
        ? cells.map((cell) => cell ?? h("div", { class: "gap" }))
        : h("div", { class: "absent" }, absent),
    );
  }
  return h(
    "div",
    { class: "diff", style: `--rows: ${Math.max(1, rows.length) + 1}` },
    side(0, "Expected", hit.expectedLine, "Not in the original"),
    side(1, "Actual", hit.actualLine, "Not written"),
  );
}

const hitBody = (hit) =>
  hit.cause.compared
    ? sideBySide(hit)
    : h("pre", { class: "message" }, visible(messageOf(hit) ?? "There is no message."));

/** One hit under a title: where it is, and its diff or its message. */
function example(hit, title) {
  const where = [hit.member, hit.path].filter(Boolean).map(code);
  return h(
    "div",
    { class: "example" },
    h(
      "div",
      { class: "title" },
      title,
      hit.cause.compared && h("span", { class: "times" }, counted(hit.count, "time")),
    ),
    where.length > 0 && remark(joined(where, " › "), hit.to && [" becomes ", code(hit.to)]),
    hitBody(hit),
  );
}

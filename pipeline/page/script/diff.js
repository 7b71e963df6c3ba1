// An example as two fragments side by side, line against line.

const CONTEXT = 2; // equal lines that are kept on each side of a fold
const CUT = "…"; // stands for what a fragment leaves out

// The kinds of cause that need more than all differences marked, line by line. `rows` draws a hit.
const DRAWINGS = {
  value: { rows: oneRow },
  respell: { rows: oneRow },
  blanks: { rows: oneRow },
  rename: { rows: renamedRows },
  move: { rows: movedRows },
  unwrap: { rows: (hit) => wrapperRows(hit, 0) },
  wrap: { rows: (hit) => wrapperRows(hit, 1) },
  reorder: {
    rows: (hit) => alignedRows(hit, markedWhole),
    caption: "The order of the children, by their names alone.",
  },
  shuffle: { caption: "These are two elements, not one that changed: the second stands where the first did." },
};

/** A fragment with one element a line, each {text, depth}. It is split only between two tags. */
function linesOf(fragment) {
  let depth = 0;
  return (fragment ? fragment.split(/(?<=>|^…)(?=<)/) : []).map((text) => {
    const count = (pattern) => text.match(pattern)?.length ?? 0;
    const [outside, closes] = [depth, text.startsWith("</")];
    depth = Math.max(0, depth + count(/<[^/!?]/g) - count(/<\/|\/>/g));
    return { text, depth: closes ? depth : outside };
  });
}

const sidesOf = (hit) => [hit.expected, hit.actual].map(linesOf);
const lineCell = (depth, content) => h("div", { class: "line", style: `--depth: ${depth}` }, content);
const abreast = (sides) =>
  Array.from({ length: Math.max(...sides.map((side) => side.length)) }, (_, at) =>
    sides.map((side) => side[at]),
  );

/** The cells of both sides, row by row, with equal lines abreast. `marked` draws two unequal texts. */
function alignedRows(hit, marked) {
  const sides = sidesOf(hit);
  const isCut = sides.map((lines) => lines.length > 1 && lines.at(-1).text.endsWith(CUT));
  const runs = runsOf(...sides.map((lines) => lines.map((line) => line.text)));
  return runs.flatMap((run) => {
    const pairs = abreast([sides[0].splice(0, run.old.length), sides[1].splice(0, run.now.length)]);
    const rows = pairs.map((pair) => {
      const texts = pair.map((line) => line?.text ?? "");
      // Nobody knows what follows a cut, so what the other side has there is no difference.
      const isUnknown = (side) =>
        isCut[side] && run === runs.at(-1) && texts[1 - side].startsWith(texts[side].replace(/…$/, ""));
      const contents = run.same || [0, 1].some(isUnknown) ? texts.map(unbroken) : marked(texts);
      return pair.map((line, side) => line && lineCell(line.depth, contents[side]));
    });
    const folded = rows.length - 2 * CONTEXT;
    const fold = () => h("div", { class: "absent" }, `${folded} equal lines`);
    return run.same && folded > 1 ? rows.toSpliced(CONTEXT, folded, [fold(), fold()]) : rows;
  });
}

const marking = ({ cause: { attribute } }) =>
  attribute ? (lines) => markedAttribute(lines, attribute) : markedLines;
const differingRows = (hit) => alignedRows(hit, marking(hit));

/** An element's text stays in one piece, whatever children stand in it. */
function oneRow(hit) {
  return [marking(hit)([hit.expected ?? "", hit.actual ?? ""]).map((content) => lineCell(0, content))];
}

/** Only the name is marked, or all of an attribute and the element that stands for it. */
function renamedRows(hit) {
  const names = [hit.cause.attribute, hit.to.match(/^@(.*)/)?.[1]];
  const tags = [hit.expected, hit.actual].map((fragment) => partsOf(fragment)[0]);
  const isChildNow = tags[1] === `<${hit.to}` && !partsOf(hit.actual).map(attributeIn).includes(hit.to);
  if (names[0] && !isChildNow) {
    const newName = hit.to.startsWith("{") ? names[0] : hit.to; // in another namespace, spelled as before
    return alignedRows(hit, (lines) => markedAttribute(lines, names[0], newName));
  }
  if (names[0] || names[1]) {
    const draw = (text, side) =>
      names[side] ? withAttribute(text, side, names[side]) : mark(MARKS[side], text, "");
    return abreast(
      sidesOf(hit).map((lines, side) => lines.map((line) => lineCell(line.depth, draw(line.text, side)))),
    );
  }
  const isOwn = (part) => isDeclaration(part) || tags.includes(part.replace("</", "<"));
  return alignedRows(hit, (lines) => markedLines(lines, isOwn));
}

/** What moved is the same on both sides, so it is marked within its old parent and its new one. */
function movedRows(hit) {
  const { attribute } = hit.cause;
  const cells = (lines, side) => {
    if (attribute) return lines.map((line) => lineCell(0, withAttribute(line.text, side, attribute)));
    const parent = [hit.path, hit.to][side].split("/").at(-2).replace(/\[.*/, "");
    return [
      lineCell(0, unbroken(parent && `<${parent}>`)),
      ...lines.map((line) => lineCell(line.depth + 1, mark(MARKS[side], line.text, ""))),
      lineCell(0, unbroken(parent && `</${parent}>`)),
    ];
  };
  return abreast(sidesOf(hit).map(cells));
}

/** Only the wrapper's own tags are marked. The other side shows what it holds, or its parent. */
function wrapperRows(hit, wrapped) {
  const cells = (lines, side) =>
    lines.map((line, at) => {
      const start = side === wrapped && at === 0 ? line.text.match(/^<[^>]*>?/)[0] : "";
      const rest = line.text.slice(start.length);
      const end = (side === wrapped && at === lines.length - 1 && rest.match(/<\/[^>]*>$/)?.[0]) || "";
      const [opening, closing] = [start, end].map((text) => mark(MARKS[side], text, ""));
      return lineCell(line.depth, [opening, unbroken(rest.slice(0, rest.length - end.length)), closing]);
    });
  const lines = sidesOf(hit);
  const sides = lines.map(cells);
  if (lines[wrapped].length > 1) sides[1 - wrapped].unshift(null);
  return abreast(sides);
}

function sideBySide(hit) {
  const { rows: rowsOf = differingRows, caption } = DRAWINGS[hit.cause.kind] ?? {};
  const rows = rowsOf(hit);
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
  return [
    caption && h("div", { class: "remark caption" }, caption),
    h(
      "div",
      { class: "diff", style: `--rows: ${Math.max(1, rows.length) + 1}` },
      side(0, "Expected", hit.expectedLine, "Not in the original"),
      side(1, "Actual", hit.actualLine, "Not written"),
    ),
  ];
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

// The values that data.py wrote, linked to each other.

const data = JSON.parse(document.getElementById("data").textContent);
const { comparison } = data;

// How a file fared, the worst first. Three are also the harms of bugs. `word` follows a count of files.
const STATES = {
  crash: {
    label: "Not compared",
    word: "not compared",
    hint: "The library failed, or a document could not be read.",
    tone: "crash",
  },
  damage: { label: "Damage", word: "damaged", hint: "Content is lost or changed.", tone: "damage" },
  addition: {
    label: "Additions",
    word: "with additions",
    hint: "The library writes what the original does not have.",
    tone: "addition",
  },
  form: {
    label: "Form only",
    word: "changed in form",
    hint: "The same content, spelled or ordered another way.",
    tone: "form",
  },
  accepted: {
    label: "Accepted",
    word: "accepted",
    hint: "The rules accept every difference in this file.",
    tone: "good",
  },
  passed: { label: "Passing", word: "passing", hint: "This file came back the same.", tone: "good" },
  skipped: {
    label: "Skipped",
    word: "skipped",
    hint: "This file was skipped, so nothing is known of it.",
    tone: "",
  },
};
const HARMS = ["damage", "addition", "form"];

const byName = (items) => new Map(items.map((item) => [item.name, item]));
const causeList = data.causes.map((cause) => ({ ...cause, bugs: [], hits: [], accepted: [] }));
const bugList = data.bugs.map((bug, rank) => ({
  ...bug,
  rank,
  causes: bug.causes.map((at) => causeList[at]),
  files: [],
}));
const fileList = data.files.map(unpackFile);
const [causes, bugs, files] = [causeList, bugList, fileList].map(byName);
const failing = fileList.filter((file) => file.hits.length > 0);
const inState = (state) => fileList.filter((file) => file.state === state);
const judged = fileList.filter((file) => file.state !== "skipped");

for (const bug of bugList) for (const cause of bug.causes) cause.bugs.push(bug);
for (const file of fileList) {
  for (const bug of file.bugs) bug.files.push(file);
  for (const hit of file.hits) hit.cause.hits.push(hit);
  for (const hit of file.accepted) hit.cause.accepted.push(hit);
}

function unpackFile(packed) {
  const file = { ...packed, bugs: (packed.bugs ?? []).map((at) => bugList[at]) };
  file.hits = (packed.hits ?? []).map((hit) => unpackHit(file, hit));
  file.accepted = (packed.accepted ?? []).map((hit) => unpackHit(file, hit));
  file.causes = distinct(file.hits.map((hit) => hit.cause));
  return file;
}

/** A hit is one cause in one file, with its first example. */
function unpackHit(file, [cause, count, expectedLine, actualLine, ...texts]) {
  const [domain, path, expected, actual, to, member] = texts.map((at) => data.texts[at]);
  return {
    file,
    cause: causeList[cause],
    count,
    expectedLine,
    actualLine,
    domain,
    path,
    expected,
    actual,
    to,
    member,
  };
}

/** A bug's hits. Where it is only part of a cause, the cause's other files are not its own. */
const hitsOf = (bug) =>
  bug.causes.flatMap((cause) => cause.hits).filter((hit) => hit.file.bugs.includes(bug));
/** Those of some hits whose example is of this bug, and not of another part of the same cause. */
function showing(bug, hits) {
  const own = new Set(bug.shownBy?.map((at) => fileList[at]));
  return bug.shownBy ? hits.filter((hit) => own.has(hit.file)) : hits;
}
const bugsBehind = (hit) => hit.cause.bugs.filter((bug) => hit.file.bugs.includes(bug));

/** What the library or the parser said, where a hit is the reason that nothing was compared. */
const messageOf = (hit) => (hit.cause.compared ? null : (hit.file.message ?? hit.actual ?? hit.expected));
const messagesOf = (hits) => distinct(hits.map(messageOf).filter(Boolean));

/** Each folder that holds a file, at any depth. */
const folders = distinct(
  fileList.flatMap((file) =>
    [...file.name.matchAll(/\//g)].map((slash) => file.name.slice(0, slash.index + 1)),
  ),
).sort();
const domains = distinct(failing.flatMap((file) => file.hits.map((hit) => hit.domain))).sort();

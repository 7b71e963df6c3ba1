// What several views show: links, marks from the rules, and the lists of bugs, causes and files.

const nameLink = (view, name) => link(view, { name }, code(name));
const bugLink = (bug) =>
  h("a", { class: "sentence", href: address("bug", { name: bug.name }) }, unbroken(bug.title));
// What only the earlier report had has no view to lead to.
const causeLink = (name) => (causes.has(name) ? nameLink("cause", name) : code(name));
const fileLink = (name) => (files.has(name) ? nameLink("file", name) : code(name));
const stateTag = (state) => tag(STATES[state].label, STATES[state].tone);
const categoryLabel = (key) => (key === "unknown" ? "no single category" : `${key}: ${data.categories[key]}`);
const describe = ({ dump, generated }) => [
  code(dump),
  `, classified ${generated.slice(0, 16).replace("T", " ")} UTC`,
];

/** The first few of some parts, and how many more there are. */
const some = (items, draw, most = 3) => [
  joined(items.slice(0, most).map(draw), ", "),
  items.length > most && ` and ${number(items.length - most)} more`,
];

// Rules

const RULE_KINDS = {
  accept: { label: "Accepted", hint: "These differences are no failure.", tone: "good" },
  wontfix: { label: "Won't fix", hint: "These still fail, but the plan never proposes them.", tone: "" },
  merge: { label: "Merged", hint: "Each rule makes one bug of several causes.", tone: "" },
};
const ruleList = data.rules.map((rule) => ({
  ...rule,
  causes: new Set(rule.causes.map((at) => causeList[at])),
  files: new Set(rule.files.map((at) => fileList[at])),
}));

const rulesOn = (among, file) =>
  ruleList.filter((rule) => among.some((cause) => rule.causes.has(cause)) && (!file || rule.files.has(file)));
const ruleTag = (kind) => tag(RULE_KINDS[kind].label, RULE_KINDS[kind].tone);
const ruleTags = (among, kinds) =>
  kinds
    .filter((kind) => rulesOn(among).some((rule) => rule.kind === kind))
    .map((kind) => [" ", ruleTag(kind)]);

/** A rule in one line: its name, its reason, and the conditions that narrow it. */
const ruleNote = (rule) =>
  h(
    "p",
    { class: "rule" },
    ruleTag(rule.kind),
    " ",
    rule.name && ["By the rule ", h("b", {}, visible(rule.name)), rule.reason ? ": " : ""],
    rule.reason ? visible(rule.reason) : !rule.name && "The rule gives no reason.",
    rule.conditions.length > 0 &&
      h("span", { class: "soft" }, " Only with ", joined(rule.conditions.map(code), ", ")),
  );

// Lists

const folderFilter = { name: "folder", options: folders };
const domainFilter = { name: "domain", options: domains };
const categoryFilter = {
  name: "category",
  options: Object.keys(data.categories).filter((key) => fileList.some((file) => file.category === key)),
  label: categoryLabel,
};
const domainsOf = (file) => file.hits.map((hit) => hit.domain);
const fitsChoice =
  ({ folder, domain }) =>
  (hit) =>
    (!folder || hit.file.name.startsWith(folder)) && (!domain || hit.domain === domain);
const filesOf = (hits) => distinct(hits.map((hit) => hit.file));
const mostFilesFirst = (a, b) => b.files.length - a.files.length;
const textsOfBug = (bug) =>
  (bug.texts ??= [
    bug.title,
    bug.name,
    ...(bug.evidence?.triggers ?? []).map((trigger) => trigger.text),
    ...bug.causes.flatMap(textsOfCause),
  ]);
const textsOfCause = (cause) => (cause.texts ??= [cause.name, ...messagesOf(cause.hits)]);

/** A bug's trigger in one line, or what the library said. */
function gist(bug) {
  const [message] = bug.causes[0].compared ? [] : messagesOf(bug.causes[0].hits);
  if (message) return h("div", { class: "remark clamped" }, visible(message));
  const { finding, triggers = [], sites, exact } = bug.evidence ?? {};
  if (finding === "always") return remark(`Always: ${number(sites)} of ${number(sites)}`);
  if (triggers.length === 0) return null;
  const [{ text, affected, of }, ...others] = triggers;
  return remark(
    "When ",
    wrapping(text),
    `: ${exact ? "" : "about "}${number(affected)} of ${number(of)}`,
    others.length > 0 && `; and ${counted(others.length, "other trigger")}`,
  );
}

const bugCell = (bug) => [bugLink(bug), newTag(bug), ruleTags(bug.causes, ["merge", "wontfix"]), gist(bug)];

function plainBugsList(id, rows) {
  return list({
    id,
    noun: "bug",
    rows,
    texts: textsOfBug,
    columns: [{ title: "Bug", cell: bugCell }, numberColumn("Files", (bug) => bug.files.length)],
  });
}

/** Causes with their counts among `hitsIn(cause)`, narrowed by whatever filters are chosen. */
function causesList({ among, hitsIn = (cause) => cause.hits, ...settings }) {
  function rows(choice) {
    const all = among.map((cause) => {
      const hits = hitsIn(cause).filter(fitsChoice(choice));
      return { cause, hits, files: filesOf(hits) };
    });
    return all.filter((row) => row.hits.length > 0).sort(mostFilesFirst);
  }
  return list({
    noun: "cause",
    rows,
    ...settings,
    texts: (row) => textsOfCause(row.cause),
    aliases: (row) => row.cause.groups,
    columns: [
      tickColumn((row) => [row.cause.name]),
      {
        title: "Cause",
        key: (row) => row.cause.name,
        cell: (row) => [causeLink(row.cause.name), ruleTags([row.cause], ["wontfix"])],
      },
      {
        title: "Domain",
        kind: "wide soft",
        cell: (row) => distinct(row.hits.map((hit) => hit.domain)).join(", "),
      },
      numberColumn("Times", (row) => sum(row.hits.map((hit) => hit.count)), { kind: "wide" }),
      numberColumn("Alone in", (row) => row.files.filter((file) => file.causes.length === 1).length, {
        kind: "wide",
        hint: "Files that have no other cause",
      }),
      numberColumn("Files", (row) => row.files.length),
    ],
  });
}

function filesList(settings) {
  const message = (file) =>
    messagesOf(file.hits).map((text) => h("div", { class: "remark clamped" }, visible(text)));
  return list({
    noun: "file",
    ...settings,
    texts: (file) =>
      (file.texts ??= [
        file.name,
        ...messagesOf(file.hits),
        ...file.causes.map((cause) => cause.name),
        ...file.bugs.flatMap((bug) => [bug.name, bug.title]),
      ]),
    aliases: (file) => file.causes.flatMap((cause) => cause.groups),
    columns: [
      {
        title: "File",
        key: (file) => file.name,
        cell: (file) => [fileLink(file.name), verdictTag(file), message(file)],
      },
      {
        title: "Worst",
        kind: "wide",
        key: (file) => Object.keys(STATES).indexOf(file.state),
        cell: (file) => stateTag(file.state),
      },
      numberColumn("Bugs", (file) => file.bugs.length),
    ],
  });
}

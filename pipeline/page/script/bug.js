// The view of one bug or one cause: all that someone needs to start on its fix.

const FIRST_EXAMPLES = 3;

const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

/** A command line to paste. One click selects it whole. */
function command(...words) {
  return h(
    "pre",
    { class: "command" },
    joined(
      [data.program, ...words].map((word) => whole(wrapping(shellWord(word)))),
      " ",
    ),
  );
}

const staleNotice = () =>
  notice(
    "warning",
    "This page has no triggers: the dump that the report was made from has changed or gone. Each bug shows the command that finds its trigger in a new dump.",
  );

const withSeparators = (headline) => headline.replace(/(?<= )\d{4,}(?= )/g, (digits) => number(+digits));

function triggerCard({ name, evidence }) {
  if (!evidence) {
    const why = data.stale
      ? "The report's dump has changed or gone. After a new dump, this finds the trigger:"
      : "This page carries the triggers of the first bugs only. This finds it:";
    return card("Trigger", soft(why), command("explain", name, ...data.reportWords));
  }
  const share = (part, all) => [
    !evidence.exact && "about ",
    h("b", {}, number(part)),
    ` of ${number(all)}`,
    bar(all, [part, "accent"]),
  ];
  const row = (trigger) =>
    h(
      "div",
      { class: "trigger" },
      h(
        "div",
        {},
        h("b", {}, wrapping(trigger.text)),
        trigger.alike.length > 0 && remark("Fits just as well: ", wrapping(trigger.alike.join("; "))),
      ),
      h("div", {}, remark("Where it holds"), share(trigger.affected, trigger.of)),
      h(
        "div",
        {},
        trigger.others > 0 && [remark("Elsewhere"), share(trigger.others_affected, trigger.others)],
      ),
    );
  const shown = evidence.finding === "always" ? [] : evidence.triggers;
  return card(
    "Trigger",
    h("p", { class: "finding" }, visible(withSeparators(evidence.headline))),
    shown.map(row),
    evidence.guess && [soft("What fits so far:"), row(evidence.guess)],
    evidence.notes.map((note) => remark(visible(note))),
  );
}

/** One hit for each distinct example: from the simplest files, and from each place in turn. */
function examplesAmong(hits) {
  const seen = new Set();
  const turns = new Map();
  const ranked = [];
  for (const hit of hits.toSorted((a, b) => a.file.causes.length - b.file.causes.length)) {
    const look = JSON.stringify([hit.expected, hit.actual, messageOf(hit)]);
    if (seen.has(look)) continue;
    seen.add(look);
    turns.set(hit.cause, (turns.get(hit.cause) ?? 0) + 1);
    ranked.push({ hit, turn: turns.get(hit.cause) });
  }
  return ranked.sort((a, b) => a.turn - b.turn).map(({ hit }) => hit);
}

function examplesCard(hits) {
  return (
    hits.length > 0 &&
    card(
      "Examples",
      list({
        id: "examples",
        noun: "example",
        rows: examplesAmong(hits),
        first: FIRST_EXAMPLES,
        texts: (hit) => [
          hit.file.name,
          hit.cause.name,
          hit.expected ?? "",
          hit.actual ?? "",
          messageOf(hit) ?? "",
        ],
        draw: (hit) => example(hit, fileLink(hit.file.name)),
      }),
    )
  );
}

function valuesCard(among) {
  const rows = among.flatMap((cause) =>
    cause.values.map(([from, to, count]) => ({ cause, from, to, count })),
  );
  const unlisted = sum(among.map((cause) => cause.unlisted));
  function value(row, side) {
    const text = [row.from, row.to][side];
    if (!text) return h("i", { class: "soft" }, text === null ? "absent" : "empty");
    return h("code", {}, row.from && row.to ? markedWords(row.from, row.to)[side] : visible(text));
  }
  return (
    rows.length > 0 &&
    card(
      "Values",
      list({
        id: "values",
        noun: "value",
        rows: rows.sort((a, b) => b.count - a.count),
        first: 6,
        texts: (row) => [row.from ?? "", row.to ?? "", row.cause.name],
        columns: [
          { title: "From", cell: (row) => value(row, 0) },
          { title: "To", cell: (row) => value(row, 1) },
          among.length > 1 && { title: "Place", kind: "wide", cell: (row) => causeLink(row.cause.name) },
          numberColumn("Times", (row) => row.count),
        ].filter(Boolean),
      }),
      unlisted > 0 &&
        soft(`${counted(unlisted, "more occurrence")} ${unlisted === 1 ? "is" : "are"} not listed.`),
    )
  );
}

const tickCard = (name) =>
  card(null, h("label", { class: "fixed" }, tickBox([name], null), "Count it as fixed"));
const reach = (times, among) => [
  h("b", {}, counted(times, "time")),
  " in ",
  h("b", {}, counted(among.length, "file")),
];

function nextCard(name, isCompared) {
  return card(
    "In a terminal",
    remark("All the evidence"),
    command("explain", name, ...data.reportWords),
    remark("Shrink it to a small test"),
    command("fixtures", name),
    isCompared && [remark("If it is harmless"), command("accept", name)],
  );
}

const simplestFirst = (among) => among.toSorted((a, b) => a.bugs.length - b.bugs.length);

function bugView(bug = bugs.get(here.query.get("name"))) {
  // Which causes make one bug may change from run to run, and so may the bug's name.
  if (!bug) return causes.has(here.query.get("name")) ? causeView() : missingView("bug");
  const hits = hitsOf(bug);
  const isPart = bug.shownBy !== null;
  const isWholeCause = causes.has(bug.name);
  const places = () =>
    causesList({
      id: "places",
      noun: "place",
      among: bug.causes,
      hitsIn: (cause) => cause.hits.filter((hit) => hit.file.bugs.includes(bug)),
      first: 8,
    });
  return [
    masthead({
      above: [stateTag(bug.harm), newTag(bug), " ", code(bug.name)],
      title: unbroken(bug.title),
      below: [
        reach(bug.count, bug.files),
        bug.sole_bug_files > 0 ? `, and the only bug in ${number(bug.sole_bug_files)}.` : ".",
        isPart && [" It is one of several bugs behind ", causeLink(bug.causes[0].name), "."],
      ],
    }),
    rulesOn(bug.causes).map(ruleNote),
    columns(
      [
        triggerCard(bug),
        examplesCard(showing(bug, hits)),
        !isPart && valuesCard(bug.causes),
        !isWholeCause && !isPart && card("Places", places()),
        card("Files", filesList({ id: "files", rows: simplestFirst(bug.files) })),
      ],
      [tickCard(bug.name), nextCard(bug.name, bug.causes[0].compared)],
    ),
  ];
}

function causeView() {
  const cause = causes.get(here.query.get("name"));
  if (!cause) return missingView("cause");
  if (bugs.has(cause.name)) return bugView(bugs.get(cause.name));
  const isOpen = cause.hits.length > 0;
  const hits = isOpen ? cause.hits : cause.accepted;
  const own = filesOf(hits);
  return [
    masthead({
      above: tag("Cause"),
      title: code(cause.name),
      below: [reach(sum(hits.map((hit) => hit.count)), own), "."],
    }),
    rulesOn([cause]).map(ruleNote),
    columns(
      [
        isOpen &&
          card(
            cause.bugs.length === 1 ? "Part of this bug" : "Split into these bugs",
            plainBugsList("bugs", cause.bugs),
          ),
        examplesCard(hits),
        valuesCard([cause]),
        card("Files", filesList({ id: "files", rows: simplestFirst(own) })),
      ],
      [isOpen && tickCard(cause.name), nextCard(cause.name, isOpen && cause.compared)],
    ),
  ];
}

// What changed since an earlier report, bad news first; and the marks that it leaves on other views.

// What became of a file. `causes` names the parts of its change that a list of such files shows.
const VERDICTS = {
  regressed: { title: "Regressed files", hint: "They passed before.", tone: "bad", causes: ["new"] },
  unjudged: {
    title: "Files that were not judged",
    hint: "The earlier run judged them and this one did not, so they may be broken.",
    tone: "bad",
    word: "not judged",
  },
  worse: {
    title: "Worse files",
    hint: "They failed before, and have more wrong now.",
    tone: "bad",
    causes: ["new", "more", "graver"],
  },
  fixed: { title: "Fixed files", hint: "They pass now.", tone: "good", causes: ["gone"] },
  better: {
    title: "Better files",
    hint: "They still fail, with less wrong.",
    tone: "good",
    causes: ["gone", "fewer"],
  },
  added: { title: "New files", hint: "Only this run judged them.", tone: "", word: "new" },
};
// What became of a cause in a file.
const CAUSE_CHANGES = {
  new: { label: "New", tone: "bad" },
  more: { label: "More", tone: "bad" },
  graver: { label: "Graver", tone: "bad" },
  gone: { label: "Gone", tone: "good" },
  fewer: { label: "Fewer", tone: "good" },
  uncovered: { label: "Hidden before", tone: "" },
};

const changes = new Map(Object.entries(comparison?.changes ?? {}));
const verdicts = new Map(
  Object.keys(VERDICTS).flatMap((verdict) => (comparison?.[verdict] ?? []).map((name) => [name, verdict])),
);
// The runs may then have been compared by pass and fail alone, so "none worse" would say too much.
const hasCaveats = comparison?.assumed.length > 0;
const newBugs = new Set(comparison?.new_bugs.map((bug) => bug.name));

const changedIn = (name, parts) => parts.flatMap((part) => changes.get(name)?.[part] ?? []);
const gotWorse = (name) => changedIn(name, VERDICTS.worse.causes);
const mendedIn = (name) => changedIn(name, VERDICTS.better.causes);
const newTag = (bug) => newBugs.has(bug.name) && [" ", tag("New", "bad")];

function verdictTag(file) {
  const verdict = verdicts.get(file.name);
  if (!verdict) return null;
  const { word = verdict, tone } = VERDICTS[verdict];
  return [" ", tag(word[0].toUpperCase() + word.slice(1), tone)];
}

function changeTag(name, cause) {
  const part = Object.keys(CAUSE_CHANGES).find((each) => changedIn(name, [each]).includes(cause));
  if (!part) return null;
  const { label, tone } = CAUSE_CHANGES[part];
  const { counts } = changes.get(name);
  return [
    tag(Object.hasOwn(counts, cause) ? `${label}: ${counts[cause].map(number).join(" → ")}` : label, tone),
    " ",
  ];
}

function changesHeadline() {
  if (comparison.judged === 0) return "Nothing was compared: no file was judged by both runs";
  const told = (verdict, one, many = one) => {
    const { length } = comparison[verdict];
    return length > 0 && `${counted(length, "file")} ${length === 1 ? one : many}`;
  };
  const bad = [
    told("regressed", "regressed"),
    told("unjudged", "was not judged", "were not judged"),
    told("worse", "got worse"),
  ];
  const good = [told("fixed", "is fixed", "are fixed"), told("better", "got better")];
  const nothing = hasCaveats ? "No file regressed, and none is fixed" : "No file got better or worse";
  return bad.filter(Boolean).join(", ") || good.filter(Boolean).join(", ") || nothing;
}

/** The bugs behind the files that regressed or got worse, each with those of its hits. */
function culprits() {
  const own = new Map();
  for (const name of [...comparison.regressed, ...comparison.worse]) {
    for (const hit of files.get(name).hits.filter((each) => gotWorse(name).includes(each.cause.name))) {
      for (const bug of bugsBehind(hit)) (own.get(bug) ?? own.set(bug, []).get(bug)).push(hit);
    }
  }
  const count = (hits, verdict) => filesOf(hits).filter((file) => verdicts.get(file.name) === verdict).length;
  const rows = [...own].map(([bug, hits]) => ({
    bug,
    hits,
    regressed: count(hits, "regressed"),
    worse: count(hits, "worse"),
  }));
  return rows.sort((a, b) => b.regressed - a.regressed || b.worse - a.worse);
}

function culpritsCard() {
  const rows = culprits();
  function draw(row) {
    const { bug, hits } = row;
    const shown = row === rows[0] && examplesAmong(showing(bug, hits))[0];
    const counts = ["regressed", "worse"]
      .filter((verdict) => row[verdict] > 0)
      .map((verdict) => `${number(row[verdict])} ${verdict}`);
    return h(
      "div",
      { class: "example" },
      h(
        "div",
        { class: "title" },
        h("div", {}, bugCell(bug)),
        h(
          "b",
          { class: "bad counts" },
          joined(
            counts.map((each) => whole(each)),
            ", ",
          ),
        ),
      ),
      remark(
        some(distinct(hits.map((hit) => hit.cause.name)), causeLink),
        shown && [", as in ", fileLink(shown.file.name)],
      ),
      shown && hitBody(shown),
    );
  }
  return (
    rows.length > 0 &&
    h(
      "section",
      { class: "card alarm" },
      h("h2", {}, "What got worse"),
      list({ id: "culprits", noun: "bug", rows, first: 3, texts: (row) => textsOfBug(row.bug), draw }),
    )
  );
}

function verdictCard(verdict) {
  const { title, hint, causes: parts = [] } = VERDICTS[verdict];
  const left = (name) => changedIn(name, ["remaining"]).length;
  const rows =
    verdict === "better" ? comparison.better.toSorted((a, b) => left(a) - left(b)) : comparison[verdict];
  const told = (name) =>
    some(changedIn(name, parts), (cause) => [changeTag(name, cause), causeLink(cause)], 2);
  const cell = (name) => h("div", { class: "changed" }, fileLink(name), remark(told(name)));
  return (
    rows.length > 0 &&
    card(
      null,
      titled(`${title}: ${number(rows.length)}`, hint),
      list({
        id: verdict,
        noun: "file",
        rows,
        texts: (name) => [name, ...changedIn(name, parts)],
        columns: [
          { title: "File", key: (name) => name, cell },
          verdict === "better" && numberColumn("Causes left", left),
        ].filter(Boolean),
      }),
    )
  );
}

function goneCard() {
  return (
    comparison.gone_bugs.length > 0 &&
    card(
      `Bugs gone: ${number(comparison.gone_bugs.length)}`,
      list({
        id: "gone",
        noun: "bug",
        rows: comparison.gone_bugs,
        texts: (bug) => [bug.title, bug.name],
        columns: [
          { title: "Bug", cell: (bug) => [unbroken(bug.title), remark(code(bug.name))] },
          numberColumn("Files", (bug) => bug.files),
        ],
      }),
    )
  );
}

function blockersCard() {
  const rows = comparison.blockers.map(([name, count]) => ({ name, count }));
  return (
    rows.length > 0 &&
    card(
      "What still blocks the better files",
      list({
        id: "blockers",
        noun: "cause",
        rows,
        texts: (row) => [row.name],
        columns: [
          { title: "Cause", cell: (row) => causeLink(row.name) },
          numberColumn("Files", (row) => row.count),
        ],
      }),
    )
  );
}

function uncoveredCard() {
  return (
    comparison.uncovered.length > 0 &&
    card(
      null,
      titled("Uncovered causes", "What was mended hid these before, so they are no regression."),
      list({
        id: "uncovered",
        noun: "cause",
        rows: comparison.uncovered,
        texts: (name) => [name],
        columns: [{ title: "Cause", cell: causeLink }],
      }),
    )
  );
}

function changesView() {
  const { against, failed, assumed, fixed, better } = comparison;
  const always = ["regressed", "fixed", ...(hasCaveats ? [] : ["worse", "better"])];
  const shown = Object.keys(VERDICTS).filter(
    (verdict) => comparison[verdict].length > 0 || always.includes(verdict),
  );
  const figure = (verdict) => {
    const { tone, word = verdict } = VERDICTS[verdict];
    const { length } = comparison[verdict];
    return h(
      "span",
      { class: length === 0 && "soft" },
      h("i", { class: `dot ${length > 0 ? tone : ""}` }),
      h("b", {}, number(length)),
      ` ${word}`,
    );
  };
  return [
    masthead({
      title: changesHeadline(),
      tone: failed ? "bad" : fixed.length + better.length > 0 && "good",
      below: ["Against ", h("b", {}, code(against.name)), " (", describe(against), ")."],
    }),
    h("p", { class: "legend spectrum" }, shown.map(figure)),
    assumed.map((text) => notice("warning", visible(text))),
    culpritsCard(),
    ["regressed", "unjudged", "worse"].map(verdictCard),
    goneCard(),
    ["fixed", "better"].map(verdictCard),
    blockersCard(),
    uncoveredCard(),
    verdictCard("added"),
  ];
}

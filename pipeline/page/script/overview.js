// The overview, which leads with the bugs by harm.

const FIRST_OF_HARM = { damage: 10, addition: 5, form: 5 };
const FIRST_STEPS = 3;

function headline() {
  if (failing.length === 0)
    return { title: data.nothingFails.replace(/\.$/, ""), tone: judged.length === 0 && "bad" };
  const verb = inState("crash").length === failing.length ? "could not be compared" : "came back different";
  const isWhole = data.hasVerdicts || judged.length > failing.length;
  return {
    title: `${isWhole ? `${number(failing.length)} of ` : ""}${counted(judged.length, "file")} ${verb}`,
  };
}

/** All files by the worst that happened to them. */
function spectrum() {
  const states = Object.entries(STATES)
    .map(([state, told]) => ({ state, ...told, count: inState(state).length }))
    .filter(({ count }) => count > 0);
  return (
    states.length > 1 &&
    h(
      "div",
      { class: "spectrum" },
      bar(fileList.length, ...states.map(({ count, tone }) => [count, tone])),
      h(
        "p",
        { class: "legend" },
        states.map(({ state, word, tone, count }) =>
          link("files", { state }, h("i", { class: `dot ${tone}` }), h("b", {}, number(count)), ` ${word}`),
        ),
      ),
    )
  );
}

function bugsList() {
  function rows(choice) {
    if (Object.keys(choice).length === 0) return bugList.map((bug) => ({ bug, files: bug.files }));
    const all = bugList.map((bug) => ({ bug, files: filesOf(hitsOf(bug).filter(fitsChoice(choice))) }));
    return all.filter((row) => row.files.length > 0).sort(mostFilesFirst);
  }
  const group = (harm) => ({
    name: harm,
    first: FIRST_OF_HARM[harm],
    fits: (row) => row.bug.harm === harm,
    heading: (own) =>
      titled(
        [h("i", { class: `dot ${harm}` }), `${STATES[harm].label}: ${counted(own.length, "bug")}`],
        STATES[harm].hint,
      ),
  });
  return list({
    noun: "bug",
    rows,
    groups: HARMS.map(group),
    filters: [folderFilter, domainFilter],
    texts: (row) => textsOfBug(row.bug),
    aliases: (row) => row.bug.causes.flatMap((cause) => cause.groups),
    columns: [
      tickColumn((row) => [row.bug.name]),
      { title: "Bug", cell: (row) => bugCell(row.bug) },
      {
        ...numberColumn("Files", (row) => row.files.length),
        cell: (row) => [number(row.files.length), bar(judged.length, [row.files.length, row.bug.harm])],
      },
    ],
  });
}

function planTeaser() {
  const { steps } = data.plan;
  return (
    steps.length > 0 &&
    card(
      "Quickest way to green",
      h(
        "ol",
        { class: "teaser" },
        steps.slice(0, FIRST_STEPS).map((step) =>
          h(
            "li",
            {},
            bugsOf(step).map((bug) => h("div", {}, bugLink(bug))),
            remark(`${greenAfter(step)} green so far`),
          ),
        ),
      ),
      link("plan", {}, steps.length > FIRST_STEPS ? `All ${steps.length} steps` : "The plan"),
    )
  );
}

/** How many files each value of a filter has, if that tells any apart. */
function tally(title, filter, valuesOf) {
  const rows = filter.options.map((option) => [
    option,
    fileList.filter((file) => valuesOf(file).includes(option)).length,
  ]);
  return (
    rows.length > 1 &&
    card(
      title,
      h(
        "dl",
        { class: "tally" },
        rows
          .sort((a, b) => b[1] - a[1])
          .map(([option, count]) => [
            h("dt", {}, link("files", { [filter.name]: option }, (filter.label ?? String)(option))),
            h("dd", {}, number(count)),
          ]),
      ),
    )
  );
}

function overviewView() {
  const acceptedFiles = fileList.filter((file) => file.accepted.length > 0).length;
  const accepting = `Rules accept differences in ${counted(acceptedFiles, "file")}`;
  const side = [
    planTeaser(),
    categoryFilter.options.some((key) => key !== "A" && key !== "unknown") &&
      tally("Files by category", categoryFilter, (file) => [file.category]),
    tally("Files by domain", domainFilter, domainsOf),
  ];
  return [
    comparison?.failed &&
      notice(
        "bad",
        link("changes", {}, h("b", {}, changesHeadline()), " since ", code(comparison.against.name)),
      ),
    masthead({
      ...headline(),
      below: [
        bugList.length > 0 &&
          `${counted(bugList.length, "bug")} behind ${counted(causeList.filter((cause) => cause.hits.length > 0).length, "cause")}. `,
        acceptedFiles > 0 && [
          link("rules", {}, failing.length > 0 ? accepting : "See the rules"),
          ". ",
        ],
        "From ",
        describe(data),
        ".",
      ],
    }),
    data.leftovers.map((text) => notice("warning", "This run ", visible(text), ".")),
    data.stale && staleNotice(),
    spectrum(),
    bugList.length > 0 &&
      (side.some(Boolean) ? columns(card(null, bugsList()), side) : card(null, bugsList())),
  ];
}

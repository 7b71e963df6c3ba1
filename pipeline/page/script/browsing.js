// The views that list all causes, all files, and the files that would turn green.

function causesView() {
  return [
    masthead({
      title: "Causes",
      below:
        "A cause is one kind of difference at one place. Tick some to see how many files would turn green.",
    }),
    card(null, causesList({ among: causeList, filters: [folderFilter, domainFilter], first: 100 })),
  ];
}

/** The files that the ticks would turn green, or else the plan up to the step in the address. */
function greenFiles() {
  const steps = data.plan.steps.slice(0, Number(here.query.get("step")));
  const fixes = steps.length > 0 ? steps.flatMap((step) => step.fixes) : [...here.ticks];
  return {
    among:
      steps.length > 0
        ? steps.flatMap((step) => step.files.map((name) => files.get(name)))
        : failing.filter(turnsGreen),
    title: "Files that would turn green",
    below:
      fixes.length > 0
        ? ["With these fixed: ", joined(fixes.map(code), ", ")]
        : "Nothing is ticked. Tick some bugs first.",
  };
}

function filesView() {
  const { among, ...top } =
    here.view === "green"
      ? greenFiles()
      : {
          among: fileList,
          title: "Files",
          below: "Search by a file's name, its bugs, its causes or the words of its crash.",
        };
  const rows = ({ state, category, folder, domain }) =>
    among.filter(
      (file) =>
        (!state || file.state === state) &&
        (!category || file.category === category) &&
        (!folder || file.name.startsWith(folder)) &&
        (!domain || domainsOf(file).includes(domain)),
    );
  const stateFilter = {
    name: "state",
    options: Object.keys(STATES).filter((state) => inState(state).length > 0),
    label: (state) => STATES[state].label,
  };
  return [
    masthead(top),
    card(
      null,
      filesList({ rows, filters: [stateFilter, folderFilter, categoryFilter, domainFilter], first: 100 }),
    ),
  ];
}

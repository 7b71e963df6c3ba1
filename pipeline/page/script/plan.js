// The plan: numbered steps, each of which assumes those above it.

/** In a report of format 1, every cause is a bug, and one fix may be several that a rule merges. */
const bugsOf = (step) =>
  (step.fixes.every((name) => bugs.has(name)) ? step.fixes : step.causes).map((name) => bugs.get(name));

/** The count includes the earlier steps' files, and so their doubt. */
function greenAfter(step) {
  const isBound = data.plan.steps.some((each) => each.upper_bound && each.green <= step.green);
  return `${isBound ? "up to " : ""}${counted(step.green, "file")}`;
}

function stepRow(step) {
  const { steps } = data.plan;
  const position = steps.indexOf(step);
  const earlier =
    position === 1 ? "With step 1 done" : `With steps 1 ${position === 2 ? "and" : "to"} ${position} done`;
  const fix = (bug) =>
    h(
      "div",
      { class: "fix" },
      tickBox([bug.name]),
      h(
        "div",
        {},
        bugCell(bug),
        remark(
          `In ${counted(bug.files.length, "file")}; alone it turns ${bug.sole_bug_files ? number(bug.sole_bug_files) : "none"} green`,
        ),
      ),
    );
  return h(
    "div",
    { class: "step" },
    h("span", { class: "ordinal" }, h("span", { class: "spoken" }, "Step "), String(position + 1)),
    h(
      "div",
      {},
      bugsOf(step).length > 1 && remark(`These ${bugsOf(step).length} together:`),
      bugsOf(step).map(fix),
    ),
    h(
      "div",
      { class: "gain" },
      h("div", {}, position > 0 ? `${earlier}: ` : "", h("b", {}, `+${counted(step.files.length, "file")}`)),
      bar(steps.at(-1).green, [step.green - step.files.length, "good earlier"], [step.files.length, "good"]),
      remark(
        link("green", { step: position + 1 }, `${greenAfter(step)} green so far`),
        step.folder && ["; the new ones are in ", code(`${step.folder}/`)],
      ),
    ),
  );
}

function planView() {
  const { steps, fewest_fixes: fewest, wontfix_files: wontfix } = data.plan;
  const fixes = sum(steps.map((step) => step.fixes.length));
  const apart = bugList.filter((bug) => !bug.causes[0].compared);
  const common = bugList.filter((bug) => !apart.includes(bug)).sort(mostFilesFirst);
  return [
    masthead(
      steps.length > 0
        ? {
            title: `${counted(fixes, "fix turns", "fixes turn")} ${greenAfter(steps.at(-1))} green`,
            below: `Of ${counted(failing.length, "failing file")}. A file turns green when its last bug is fixed, so each step builds on those above it.`,
          }
        : {
            title: "No short plan turns a file green",
            below: fewest && `The easiest file needs ${counted(fewest, "fix", "fixes")}.`,
          },
    ),
    steps.length > 0 &&
      card(
        null,
        list({
          noun: "step",
          rows: steps,
          first: steps.length,
          texts: (step) => bugsOf(step).flatMap(textsOfBug),
          draw: stepRow,
        }),
        steps.some((step) => step.upper_bound) &&
          soft("“Up to”, because what a restored element holds may bring bugs of its own."),
      ),
    steps.length === 0 &&
      common.length > 0 &&
      card(
        null,
        titled(
          "The bugs that most files have",
          "Fix them, or accept those that are harmless, and a plan will come within reach.",
        ),
        plainBugsList("common", common),
      ),
    wontfix > 0 &&
      soft(
        "The plan leaves out ",
        link("rules", {}, `${counted(wontfix, "file")} that a wontfix rule keeps failing`),
        ".",
      ),
    apart.length > 0 &&
      card(
        null,
        titled("Outside the plan", "These files could not be compared, so nobody knows what else they need."),
        plainBugsList("apart", apart),
      ),
  ];
}

// Which view an address means, and starting up.

const VIEWS = new Map([
  ["changes", comparison && { draw: changesView, tab: "changes" }],
  ["overview", { draw: overviewView, tab: "overview" }],
  ["bug", { draw: bugView, tab: "overview" }],
  ["plan", { draw: planView, tab: "plan" }],
  ["causes", { draw: causesView, tab: "causes" }],
  ["cause", { draw: causeView, tab: "causes" }],
  ["files", { draw: filesView, tab: "files" }],
  ["green", { draw: filesView, tab: "files" }],
  ["file", { draw: fileView, tab: "files" }],
  ["rules", { draw: rulesView, tab: "rules" }],
]);
// The first tab is what the page opens with.
const TABS = [
  comparison && ["changes", "Changes"],
  ["overview", "Bugs"],
  failing.length > 0 && ["plan", "Plan"],
  failing.length > 0 && ["causes", "Causes"],
  ["files", "Files"],
  ruleList.length > 0 && ["rules", "Rules"],
].filter(Boolean);

function missingView(noun) {
  const name = here.query.get("name") ?? here.view;
  const unlisted =
    noun === "file" && !data.hasVerdicts && " With no verdicts, a file that passed may have left no trace.";
  return masthead({
    title: `This report has no such ${noun}`,
    below: [
      code(name),
      " may be from another run.",
      unlisted,
      " ",
      link("overview", {}, "See the bugs"),
      ".",
    ],
  });
}

function drawView() {
  const view = VIEWS.get(here.view || TABS[0][0]);
  refill(main, dropStaleTicks(), view ? view.draw() : missingView("view"));
  const tab = ([name, label]) =>
    h("a", { href: address(name), "aria-current": name === view?.tab && "page" }, label);
  refill(document.querySelector("nav"), TABS.map(tab));
  document.title = `${main.querySelector("h1").textContent} · Roundtrip Triage`;
  refreshLinks();
  drawFooter();
}

function arrive({ keepTicks }) {
  const place = history.state;
  readAddress({ keepTicks });
  drawView();
  returnTo(place);
  remember();
}

// Only an entry that has been here before has a state. A new one brings its own ticks.
addEventListener("popstate", () => arrive({ keepTicks: history.state !== null }));
addEventListener("resize", leaveRoomForFooter);
footer.querySelector("button").addEventListener("click", () => {
  tick([...here.ticks], false);
  drawView();
  main.querySelector("h1").focus({ preventScroll: true });
});
keepPlace();
arrive({ keepTicks: false });

// The view of one file: each of its causes as a diff, with what got worse first.

function hitsList(id, hits, title) {
  return list({
    id,
    noun: "cause",
    rows: hits,
    first: 20,
    texts: (hit) => [
      hit.cause.name,
      ...bugsBehind(hit).map((bug) => bug.title),
      hit.expected ?? "",
      hit.actual ?? "",
      messageOf(hit) ?? "",
    ],
    draw: (hit) => example(hit, title(hit)),
  });
}

/** Two reports often have one file name, so the earlier one is also told by its dump and its time. */
const since = (verdict) =>
  titled([`${verdict} than in `, code(comparison.against.name)], describe(comparison.against));

function fileView() {
  const file = files.get(here.query.get("name"));
  if (!file) return missingView("file");
  const notes = (hit, kind) =>
    rulesOn([hit.cause], file)
      .filter((rule) => rule.kind === kind)
      .map(ruleNote);
  const openTitle = (hit) =>
    h(
      "div",
      {},
      changeTag(file.name, hit.cause.name),
      some(bugsBehind(hit), bugLink),
      remark(causeLink(hit.cause.name)),
      notes(hit, "wontfix"),
    );
  const acceptedTitle = (hit) => h("div", {}, causeLink(hit.cause.name), notes(hit, "accept"));
  const rank = (hit) => Math.min(...bugsBehind(hit).map((bug) => bug.rank));
  const hits = file.hits.toSorted((a, b) => rank(a) - rank(b));
  const worse = hits.filter((hit) => gotWorse(file.name).includes(hit.cause.name));
  const others = hits.filter((hit) => !worse.includes(hit));
  const mended = mendedIn(file.name);
  return [
    masthead({
      above: [stateTag(file.state), verdictTag(file)],
      title: code(file.name),
      below: [
        file.hits.length > 0
          ? `${counted(file.bugs.length, "bug")} behind ${counted(file.causes.length, "cause")}.`
          : STATES[file.state].hint,
        file.hits.length > 0 && file.category !== "unknown" && ` Category ${categoryLabel(file.category)}.`,
      ],
    }),
    worse.length > 0 &&
      h(
        "section",
        { class: "card alarm" },
        since("Worse"),
        hitsList("worse", worse, openTitle),
      ),
    others.length > 0 &&
      card(worse.length > 0 ? "Its other causes" : "Causes", hitsList("causes", others, openTitle)),
    mended.length > 0 &&
      card(
        null,
        since("Better"),
        list({
          id: "mended",
          noun: "cause",
          rows: mended,
          texts: (name) => [name],
          columns: [{ title: "Cause", cell: (name) => [changeTag(file.name, name), causeLink(name)] }],
        }),
      ),
    file.accepted.length > 0 &&
      card("Accepted by the rules", hitsList("accepted", file.accepted, acceptedTitle)),
  ];
}

// The rules that the report was made under, and what each one covers.

function ruleRow(rule) {
  const covered = [...rule.causes];
  const made = rule.name && covered[0]?.bugs[0];
  return h(
    "div",
    { class: "example" },
    h(
      "div",
      { class: "title" },
      h(
        "div",
        {},
        rule.name && [
          made ? link("bug", { name: made.name }, visible(rule.name)) : visible(rule.name),
          rule.reason ? ": " : "",
        ],
        rule.reason ? visible(rule.reason) : !rule.name && h("span", { class: "soft" }, "No reason given"),
      ),
      h(
        "span",
        { class: "times" },
        covered.length > 0 ? counted(rule.files.size, "file") : "covers nothing here",
      ),
    ),
    remark(joined([`causes = ${JSON.stringify(rule.patterns)}`, ...rule.conditions].map(code), ", ")),
    covered.length > 0 &&
      list({
        id: `rule${ruleList.indexOf(rule)}`,
        noun: "cause",
        rows: covered,
        first: 4,
        texts: textsOfCause,
        draw: (cause) => h("div", {}, causeLink(cause.name)),
      }),
  );
}

function rulesView() {
  function section([kind, { label, hint }]) {
    const rows = ruleList.filter((rule) => rule.kind === kind);
    const texts = (rule) => [
      rule.name,
      rule.reason,
      ...rule.patterns,
      ...[...rule.causes].map((cause) => cause.name),
    ];
    return (
      rows.length > 0 &&
      card(null, titled(label, hint), list({ id: kind, noun: "rule", rows, texts, draw: ruleRow }))
    );
  }
  return [
    masthead({
      title: "Rules",
      below:
        ruleList.length > 0
          ? "What the library's maintainers have decided."
          : "This report was made with no rules.",
    }),
    Object.entries(RULE_KINDS).map(section),
  ];
}

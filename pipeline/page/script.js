"use strict";
// Every text reaches the page as a text node, never as markup.

const PAGE = 100;
const EXAMPLES = 5;
const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const ticked = new Set();

// The report

const causes = new Map(
  data.causes.map(([id, files, alone, dropsSubtree]) => [
    id, { id, files, alone, dropsSubtree, count: 0, groups: [], domains: [], hits: [] },
  ]),
);
for (const total of data.groups) {
  const cause = causes.get(total.id);
  cause.count += total.count;
  cause.groups.push(total.group);
  cause.domains.push(total.domain);
}
const files = new Map(
  data.files.map(([name, category, compared, own, accepted]) => {
    const file = { name, category, compared, folder: name.slice(0, name.lastIndexOf("/") + 1) || "./" };
    file.causes = own.map((packed) => unpack(file, packed));
    file.accepted = accepted.map((packed) => unpack(file, packed));
    file.ids = [...new Set(file.causes.map((hit) => hit.id))];
    file.domains = [...new Set(file.causes.map((hit) => hit.domain))];
    for (const hit of file.causes) causes.get(hit.id).hits.push(hit);
    return [name, file];
  }),
);

function unpack(file, [id, domain, path, expected, actual, count, expectedLine, actualLine]) {
  const { texts } = data;
  return {
    file, count, expectedLine, actualLine,
    id: texts[id], domain: texts[domain], path: texts[path], expected: texts[expected], actual: texts[actual],
  };
}

function turnsGreen(file) {
  return file.compared && file.ids.length > 0 && file.ids.every((id) => ticked.has(id));
}

// Small parts

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child !== null && child !== false) element.append(child);
  return element;
}
const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const address = (view, query = {}) => `#/${view}?${new URLSearchParams(query)}`.replace(/\?$/, "");
const heading = (text, kind = null) => h("h1", { tabindex: -1, class: kind }, text);
const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
const soft = (...children) => h("p", { class: "soft" }, children);
const tags = (names) => names.map((name) => h("span", { class: "tag" }, name));
const categoryLabel = (key) => (key === "unknown" ? "unknown: see the causes" : `${key}: ${data.categories[key]}`);

function link(name) {
  if (causes.has(name)) return h("a", { class: "name", href: address("cause", { id: name }) }, name);
  if (files.has(name)) return h("a", { class: "name", href: address("file", { name }) }, name);
  return h("span", { class: "name" }, name);
}

function tickBox(ids, label) {
  const box = h("input", { type: "checkbox", "aria-label": `Fix ${label}`, onchange: () => tick(ids, box.checked) });
  box.ids = ids;
  box.checked = ids.every((id) => ticked.has(id));
  return box;
}

function tick(ids, on) {
  for (const id of ids) on ? ticked.add(id) : ticked.delete(id);
  for (const box of main.querySelectorAll("[type=checkbox]")) box.checked = box.ids.every((id) => ticked.has(id));
  const green = [...files.values()].filter(turnsGreen);
  const bound = green.some((file) => file.ids.some((id) => causes.get(id).dropsSubtree));
  document.getElementById("ticked").hidden = ticked.size === 0;
  document.getElementById("ticked-text").replaceChildren(
    h("b", { class: "good", id: "green" }, counted(green.length, "file")),
    ` would turn green${bound ? ", at most," : ""} with ${counted(ticked.size, "cause")} fixed.`,
  );
}

// Rows come a page at a time, so that no report is too large to open.
function paged(items, body, draw, size) {
  let shown = 0;
  const more = h("button", { type: "button", onclick: () => next().querySelector("a, input")?.focus() });
  function next() {
    const rows = items.slice(shown, (shown += size)).map(draw);
    body.append(...rows);
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(Math.max(0, items.length - shown))} left)`;
    return rows[0];
  }
  next();
  return more;
}

function table(columns, items, head = (column) => h("th", { class: column.kind ?? null }, column.title), size = PAGE) {
  const body = h("tbody");
  const row = (item) => h("tr", {}, columns.map((column) => h("td", { class: column.kind ?? null }, column.cell(item))));
  return [h("table", {}, h("thead", {}, h("tr", {}, columns.map(head))), body), paged(items, body, row, size)];
}

// A table whose search, filters and order live in the address.
function browser({ view, query, noun, items, columns, filters, text }) {
  const results = h("div");
  function set(name, value) {
    value ? query.set(name, value) : query.delete(name);
    history.replaceState(null, "", address(view, query));
    draw();
  }
  function draw() {
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/);
    const chosen = items.filter(
      (item) =>
        filters.every(({ name, fits }) => !query.get(name) || fits(item, query.get(name))) &&
        words.every((word) => !word || text(item).toLowerCase().includes(word)),
    );
    const order = query.get("sort") ?? "";
    const sorted = columns.find((column) => column.key && column.title === order.replace(/^-/, ""));
    const sign = order.startsWith("-") ? -1 : 1;
    if (sorted) chosen.sort((a, b) => sign * ((sorted.key(a) > sorted.key(b)) - (sorted.key(a) < sorted.key(b))));
    function head(column, position) {
      const descending = column === sorted ? sign > 0 : column.kind?.includes("number");
      function sort() {
        set("sort", (descending ? "-" : "") + column.title);
        results.querySelectorAll("th")[position].firstChild.focus();
      }
      return h(
        "th",
        { class: column.kind ?? null, title: column.hint ?? null, "aria-sort": column === sorted && (sign > 0 ? "ascending" : "descending") },
        column.key ? h("button", { type: "button", onclick: sort }, column.title) : column.title,
      );
    }
    const count = h("p", { class: "soft", role: "status" }, `${number(chosen.length)} of ${counted(items.length, noun)}`);
    results.replaceChildren(count, ...(chosen.length ? table(columns, chosen, head) : []));
  }
  const search = h("input", {
    type: "search", placeholder: `Search ${noun}s`, "aria-label": `Search ${noun}s`, value: query.get("q"),
    oninput: () => set("q", search.value),
  });
  const selects = filters.map(({ name, options, label = (option) => option }) =>
    h(
      "select",
      { "aria-label": name, onchange: (event) => set(name, event.target.value) },
      h("option", { value: "" }, `Any ${name}`),
      options.map((option) => h("option", { value: option, selected: option === query.get(name) }, label(option))),
    ),
  );
  draw();
  return card(null, h("div", { class: "filters" }, search, selects), results);
}

// Both fragments, with what lies between their common start and their common end marked.
function example(hit, title) {
  const top = h("div", {}, title, " ", h("small", {}, counted(hit.count, "time")));
  if (hit.path === null) return h("div", { class: "example" }, top, h("pre", {}, hit.expected ?? hit.actual ?? "No message."));
  const [old, now] = [hit.expected, hit.actual].map((text) => (text ?? "").match(/[\p{L}\p{N}.-]+|[^]/gu) ?? []);
  const shortest = Math.min(old.length, now.length);
  let start = 0;
  let end = 0;
  while (start < shortest && old[start] === now[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === now.at(-1 - end)) end++;
  function side(label, line, tokens, mark) {
    const part = (from, to) => tokens.slice(from, to).join("");
    const last = tokens.length - end;
    const content = tokens.length
      ? [part(0, start), h(mark, {}, part(start, last)), part(last)]
      : h("i", { class: "soft" }, "absent");
    return h("div", {}, h("small", {}, line ? `${label}, line ${line}` : label), h("pre", {}, content));
  }
  return h(
    "div", { class: "example" }, top, h("code", { class: "soft" }, hit.path),
    h("div", { class: "halves" }, side("Expected", hit.expectedLine, old, "del"), side("Actual", hit.actualLine, now, "ins")),
  );
}

function bars(filter, rows, label = (key) => key) {
  const most = Math.max(1, ...rows.map(([, count]) => count));
  return h("div", { class: "bars" }, rows.map(([key, count]) => [
    count ? h("a", { href: address("files", { [filter]: key }) }, label(key)) : h("span", { class: "soft" }, label(key)),
    h("div", { class: "bar", style: `width: ${count && Math.max(1, (100 * count) / most)}%` }),
    h("span", { class: "number" }, number(count)),
  ]));
}

function chart(steps) {
  let made = 0;
  const points = steps.map((step) => [(made += step.fixes.length), step.green]);
  const green = steps.at(-1).green;
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(green / 5)));
  const rise = [1, 2, 5, 10].map((factor) => factor * unit).find((each) => 5 * each >= green);
  const levels = Math.ceil(green / rise);
  const x = (fixes) => 62 + (425 * fixes) / made;
  const y = (count) => 255 - (240 * count) / (levels * rise);
  const line = `M${x(0)} ${y(0)}` + points.map(([fixes, count]) => `H${x(fixes)}V${y(count)}`).join("");
  const range = (length) => Array.from({ length: length + 1 }, (_, n) => n);
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 500 300", role: "img", "aria-label": `Files green against fixes made: ${green} after ${made}` },
    svg("path", { class: "area", d: `${line}V${y(0)}Z` }),
    range(levels).map((n) => [
      svg("line", { class: "grid", x1: x(0), x2: x(made), y1: y(n * rise), y2: y(n * rise) }),
      svg("text", { x: x(0) - 8, y: y(n * rise) + 5, "text-anchor": "end" }, number(n * rise)),
    ]),
    range(made).map((n) => svg("text", { x: x(n), y: 275, "text-anchor": "middle" }, String(n))),
    svg("path", { class: "line", d: line }),
    points.map(([fixes, count]) =>
      svg("circle", { cx: x(fixes), cy: y(count), r: 4 }, svg("title", {}, `${counted(fixes, "fix", "fixes")}: ${count} green`)),
    ),
    svg("text", { x: x(made / 2), y: 297, "text-anchor": "middle" }, "fixes made"),
    svg("text", { transform: "translate(13 135) rotate(-90)", "text-anchor": "middle" }, "files green"),
  );
}

// The views

function planCard() {
  const { steps, fewest_fixes: fewest, failing } = data.plan;
  if (!failing) return null;
  if (!steps.length) {
    const easiest = fewest ? ` The easiest file needs ${fewest}.` : "";
    return card("What to fix first", soft(`No short plan turns a file green.${easiest} `, h("a", { href: "#/causes" }, "See the causes.")));
  }
  const columns = [
    { title: "Fix", kind: "tick", cell: (step) => tickBox(step.causes, step.fixes.join(", ")) },
    { title: "Cause", cell: (step) => step.causes.map((id) => h("div", {}, link(id))) },
    { title: "Files", kind: "number", cell: (step) => `${step.upper_bound ? "≤ " : ""}${number(step.files.length)}` },
    { title: "Green", kind: "number", cell: (step) => number(step.green) },
  ];
  const bound = steps.some((step) => step.upper_bound) && "≤ marks an upper bound: what a restored subtree holds may bring new causes.";
  return card("What to fix first", table(columns, steps), h("small", { class: "soft" }, bound));
}

function overview() {
  const { summary, plan, comparison } = data;
  const judged = summary.passed === null ? "" : ` of ${number(summary.total + summary.passed)}`;
  const fixes = plan.steps.reduce((sum, step) => sum + step.fixes.length, 0);
  const bound = plan.steps.some((step) => step.upper_bound) ? ", at most" : "";
  const uncompared = plan.apart.reduce((sum, each) => sum + each.files.length, 0);
  const figure = (value, label, kind) => card(null, h("b", { class: value ? kind : null }, number(value)), h("span", { class: "soft" }, label));
  const apart = [
    { title: "Cause", cell: (each) => link(each.cause) },
    { title: "Files", kind: "number", cell: (each) => number(each.files.length) },
  ];
  return [
    heading(plan.failing ? `${number(plan.failing)}${judged} ${judged || plan.failing > 1 ? "files" : "file"} came back different` : "Every file came back the same"),
    soft(`${data.dump}, classified ${data.generated.slice(0, 16).replace("T", " ")} UTC`),
    comparison && card(null, h("a", { href: "#/changes", class: comparison.bad ? "bad" : "good" }, `Since the earlier report: ${comparison.headline}`)),
    h(
      "div", { class: "figures" },
      figure(plan.failing, "failing files", "bad"),
      figure(causes.size, "distinct causes", null),
      figure(plan.steps.at(-1)?.green ?? 0, fixes ? `green after ${counted(fixes, "fix", "fixes")}${bound}` : "green after a short plan", "good"),
      figure(uncompared, "crashed or unusable", "bad"),
    ),
    h(
      "div", { class: "halves" },
      h("div", {}, planCard(), plan.apart.length > 0 && card("Pipeline errors and unusable input", table(apart, plan.apart))),
      h(
        "div", {},
        plan.steps.length > 0 && card("What the fixes bring", chart(plan.steps)),
        card("Files by category", bars("category", Object.entries(summary.by_category), categoryLabel)),
        data.domains.length > 0 && card("Files by domain", bars("domain", data.domains)),
      ),
    ),
  ];
}

const domainFilter = { name: "domain", options: data.domains.map(([domain]) => domain), fits: (item, domain) => item.domains.includes(domain) };
const folders = [...new Set([...files.values()].map((file) => file.folder))].sort();
const numeric = (title, key, kind = "number", hint = null) => ({ title, kind, key, hint, cell: (item) => number(key(item)) });

function causesView(query) {
  return [
    heading("Causes"),
    soft("Tick causes to see how many files would turn green if they were fixed."),
    browser({
      view: "causes", query, noun: "cause", items: [...causes.values()],
      text: (cause) => `${cause.id} ${cause.groups.join(" ")}`,
      filters: [domainFilter, { name: "folder", options: folders, fits: (cause, folder) => cause.hits.some((hit) => hit.file.folder === folder) }],
      columns: [
        { title: "Fix", kind: "tick", cell: (cause) => tickBox([cause.id], cause.id) },
        { title: "Cause", key: (cause) => cause.id, cell: (cause) => link(cause.id) },
        { title: "Domain", kind: "wide", key: (cause) => cause.domains[0], cell: (cause) => tags(cause.domains) },
        numeric("Files", (cause) => cause.files),
        numeric("Alone", (cause) => cause.alone, "number", "Files that have no other cause"),
        numeric("Times", (cause) => cause.count, "number wide"),
      ],
    }),
  ];
}

const fileColumns = [
  { title: "File", key: (file) => file.name, cell: (file) => link(file.name) },
  { title: "Category", kind: "wide", key: (file) => file.category, cell: (file) => tags([file.category]) },
  numeric("Causes", (file) => file.ids.length),
];

function filesView(query) {
  const green = query.has("green");
  return [
    heading(green ? "Files that the ticked causes would turn green" : "Files"),
    soft("Search by a file's name or by its causes."),
    browser({
      view: "files", query, noun: "file", items: [...files.values()].filter((file) => !green || turnsGreen(file)),
      text: (file) => `${file.name} ${file.ids.join(" ")}`,
      filters: [
        { name: "category", options: Object.keys(data.summary.by_category), label: categoryLabel, fits: (file, category) => file.category === category },
        domainFilter,
        { name: "folder", options: folders, fits: (file, folder) => file.folder === folder },
      ],
      columns: fileColumns,
    }),
  ];
}

function causeView(query) {
  const cause = causes.get(query.get("id"));
  if (!cause) return missing("cause");
  const simplest = [...cause.hits].sort((a, b) => a.file.ids.length - b.file.ids.length);
  const distinct = new Map();
  for (const hit of simplest) {
    const key = JSON.stringify([hit.expected, hit.actual]);
    if (!distinct.has(key)) distinct.set(key, hit);
  }
  const examples = h("div");
  const more = paged([...distinct.values()], examples, (hit) => example(hit, link(hit.file.name)), EXAMPLES);
  return [
    heading(cause.id, "name"),
    soft(`${counted(cause.count, "time")} in ${counted(cause.files, "file")}; the only cause in ${number(cause.alone)}. Group `, h("code", {}, cause.groups.join(", "))),
    h("p", {}, h("label", {}, tickBox([cause.id], cause.id), " Count this cause as fixed")),
    card("Examples", examples, more),
    card("Files", table(fileColumns, [...new Set(simplest.map((hit) => hit.file))])),
  ];
}

function fileView(query) {
  const file = files.get(query.get("name"));
  if (!file) return missing("file");
  const title = (hit) => [link(hit.id), " ", tags([hit.domain])];
  return [
    heading(file.name, "name"),
    soft(`${counted(file.ids.length, "cause")}; category ${file.category}`),
    file.causes.length > 0 && card("Causes", file.causes.map((hit) => example(hit, [tickBox([hit.id], hit.id), " ", title(hit)]))),
    file.accepted.length > 0 && card("Accepted by the rules", file.accepted.map((hit) => example(hit, title(hit)))),
  ];
}

function changesView() {
  const { headline, bad, assumed, sections } = data.comparison;
  const some = (ids) => [ids.slice(0, 3).map((id) => [" ", link(id)]), ids.length > 3 && ` and ${ids.length - 3} more`];
  const columns = [
    { title: "", cell: ([name]) => link(name) },
    { title: "", cell: ([, remark, ids]) => h("span", { class: "soft" }, remark, some(ids)) },
  ];
  return [
    heading(headline, bad ? "bad" : "good"),
    soft(["Against the earlier report.", ...assumed].join(" ")),
    sections.map(({ title, rows }) => card(`${title} (${number(rows.length)})`, table(columns, rows, () => null, 12))),
  ];
}

function missing(noun) {
  return [heading(`This report has no such ${noun}`), soft(h("a", { href: "#/" }, "Go to the overview."))];
}

const views = new Map([["", overview], ["causes", causesView], ["files", filesView], ["cause", causeView], ["file", fileView]]);
const tabs = [["", "Overview"], ["causes", "Causes"], ["files", "Files"]];
if (data.comparison) {
  views.set("changes", changesView);
  tabs.push(["changes", "Changes"]);
}

function route() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??([^]*)$/);
  const draw = views.get(view) ?? (() => missing("view"));
  main.replaceChildren();
  fill(main, {}, draw(new URLSearchParams(query)));
  const current = (name) => (name === view || name === `${view}s`) && "page";
  document.querySelector("nav").replaceChildren(...tabs.map(([name, label]) => h("a", { href: address(name), "aria-current": current(name) }, label)));
  document.title = `${main.querySelector("h1").textContent} · Roundtrip Triage`;
}

addEventListener("hashchange", () => {
  route();
  main.querySelector("h1").focus();
  scrollTo(0, 0);
});
document.getElementById("untick").addEventListener("click", () => {
  tick([...ticked], false);
  route();
});
route();

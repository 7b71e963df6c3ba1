// The one list. Every list on the page has its search, filters, order and "show all" from here.

const SEARCH_FROM = 9; // rows; fewer are read at a glance
const CHUNK = 5000; // rows that one click adds at most, so that no list freezes the browser

/**
 * id       starts this list's names in the address; a view's main list has none
 * noun     what a row is
 * rows     the items, or a function from the filters' choices to the items, counted for that choice
 * texts    what a search looks through, of an item
 * aliases  what a search finds an item by only if it is typed whole
 * filters  {name, options, label}
 * columns  {title, cell, kind, hint, key}; one with a key sorts
 * draw     in place of columns: an item as a block
 * groups   {name, heading, fits, first}: parts of the list, each with its own "show all"
 * first    how many rows show before "show all"
 */
function list({
  id,
  noun,
  rows,
  texts,
  aliases = () => [],
  filters = [],
  columns = [],
  draw,
  groups,
  first = 10,
}) {
  const key = (name) => (id ? `${id}.${name}` : name);
  const asked = (name) => here.query.get(key(name)) ?? "";
  const rowsFor = typeof rows === "function" ? rows : () => rows;
  const total = rowsFor({}).length;
  const results = h("div");
  const status = h("p", { class: "count", role: "status" });

  function set(name, value) {
    setQuery(key(name), value);
    redraw();
  }

  function redraw() {
    const given = filters.filter(({ name }) => asked(name));
    const stale = given.filter(({ name, options }) => !options.includes(asked(name)));
    const choice = Object.fromEntries(
      given.filter((each) => !stale.includes(each)).map(({ name }) => [name, asked(name)]),
    );
    const words = asked("q").toLowerCase().split(/\s+/).filter(Boolean);
    const isFound = (item) =>
      words.every((word) => aliases(item).includes(word) || texts(item).some((text) => matches(word, text)));
    const items = sorted(rowsFor(choice).filter(isFound));
    refill(
      status,
      items.length === total ? counted(total, noun) : `${number(items.length)} of ${counted(total, noun)}`,
    );
    refill(
      results,
      stale.map(({ name }) =>
        notice("warning", `This report has no ${name} `, code(asked(name)), ", so that filter is left out."),
      ),
      items.length === 0 &&
        total > 0 &&
        h(
          "p",
          { class: "empty" },
          `No ${noun} fits. `,
          h("button", { onclick: clear }, "Clear the search and filters"),
        ),
      (groups ?? [{ name: "rows", fits: () => true }]).map((group) => part(group, items.filter(group.fits))),
    );
  }

  function clear() {
    for (const name of ["q", ...filters.map((filter) => filter.name)]) here.query.delete(key(name));
    for (const control of [search, ...selects]) control.value = "";
    search.focus();
    set("q", "");
  }

  const sortedBy = () =>
    columns.find((column) => column.key && column.title === asked("sort").replace(/^-/, ""));
  const isDescending = () => asked("sort").startsWith("-");

  function sorted(items) {
    const column = sortedBy();
    const sign = isDescending() ? -1 : 1;
    return column
      ? items.sort((a, b) => sign * ((column.key(a) > column.key(b)) - (column.key(a) < column.key(b))))
      : items;
  }

  function columnHead(column) {
    const isSorted = column === sortedBy();
    function sort(event) {
      const position = [...results.querySelectorAll("th button")].indexOf(event.currentTarget);
      const descending = isSorted ? !isDescending() : column.kind?.includes("number");
      set("sort", (descending ? "-" : "") + column.title);
      results.querySelectorAll("th button")[position].focus();
    }
    return h(
      "th",
      {
        scope: "col",
        class: column.kind,
        title: column.hint,
        "aria-sort": isSorted && (isDescending() ? "descending" : "ascending"),
      },
      column.key ? h("button", { onclick: sort }, column.title) : column.title,
    );
  }

  function part(group, items) {
    if (items.length === 0) return null;
    const few = group.first ?? first;
    const body = h(draw ? "div" : "tbody");
    const row =
      draw ??
      ((item) =>
        h(
          "tr",
          {},
          columns.map((column) => h("td", { class: column.kind }, column.cell(item))),
        ));
    const shownKey = key(groups ? `all.${group.name}` : "all");
    const wanted = () => Math.min(items.length, Number(here.query.get(shownKey)) * CHUNK || few);
    const button = h("button", { class: "more", onclick: toggle });

    function show() {
      while (body.childElementCount > wanted()) body.lastElementChild.remove();
      for (const item of items.slice(body.childElementCount, wanted())) body.append(row(item));
      const left = items.length - wanted();
      button.hidden = items.length <= few;
      refill(
        button,
        left === 0
          ? "Show fewer"
          : left > CHUNK || wanted() > few
            ? `Show more of ${number(items.length)}`
            : `Show all ${number(items.length)}`,
      );
    }

    function toggle() {
      const before = wanted();
      setQuery(shownKey, before < items.length && String(Math.floor(before / CHUNK) + 1));
      show();
      body.children[before]?.querySelector("a")?.focus({ preventScroll: true });
      if (wanted() < before) button.scrollIntoView({ block: "nearest" });
    }

    show();
    const content = draw ? body : h("table", {}, h("thead", {}, h("tr", {}, columns.map(columnHead))), body);
    return h("div", { class: "part" }, group.heading?.(items), content, button);
  }

  const search = h("input", {
    type: "search",
    placeholder: `Search ${noun}s`,
    "aria-label": `Search ${noun}s`,
    value: asked("q"),
    title: "Every word must be found. A * stands for anything.",
    oninput: () => set("q", search.value),
  });
  const selects = filters
    .filter(({ name, options }) => options.length > 1 || asked(name))
    .map(({ name, options, label = String }) =>
      h(
        "select",
        { "aria-label": name, onchange: (event) => set(name, event.target.value) },
        h("option", { value: "" }, `Any ${name}`),
        options.map((option) =>
          h("option", { value: option, selected: option === asked(name) }, label(option)),
        ),
      ),
    );
  const hasTools = total >= SEARCH_FROM || total > first || filters.length > 0 || asked("q") !== "";
  redraw();
  return h(
    "div",
    { class: "list", "data-list": id ?? noun },
    hasTools && h("div", { class: "tools" }, search, selects, status),
    results,
  );
}

/** Whether a text holds a lower-case word, in which `*` stands for anything. */
function matches(word, text) {
  const lower = text.toLowerCase();
  let from = 0;
  return word.split("*").every((piece) => {
    const at = lower.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

const numberColumn = (title, key, { kind = "", hint } = {}) => ({
  title,
  key,
  hint,
  kind: `number ${kind}`,
  cell: (item) => number(key(item)),
});

// All view state lives here. The address holds what a link must carry: the view, its searches,
// filters and order, which lists are open, and the ticks. The history entry holds the place on it.

const main = document.querySelector("main");
const here = { view: "", query: new URLSearchParams(), ticks: new Set() };
const TICK = "fix";
const SCROLL_PAUSE = 200; // ms. Browsers refuse a flood of writes to the history.

function parsed(hash) {
  const [, view, rest] = hash.match(/^#?\/?([^?]*)\??([^]*)$/);
  const query = new URLSearchParams(rest);
  const ticks = new Set(query.getAll(TICK));
  query.delete(TICK);
  return { view, query, ticks };
}

/** The address of a view, with the present ticks. */
function address(view, query = {}) {
  const all = new URLSearchParams(query);
  for (const name of here.ticks) all.append(TICK, name);
  return `#/${view}?${all}`.replace(/\?$/, "");
}

const link = (view, query, ...children) => h("a", { href: address(view, query) }, children);

/** Take the state from the address. Ticks outlive Back and Forward, like things in a basket. */
function readAddress({ keepTicks }) {
  const { view, query, ticks } = parsed(location.hash);
  Object.assign(here, { view, query }, keepTicks ? {} : { ticks });
}

const controls = () => [...main.querySelectorAll("a, button, input, select")];

/** Write the state to the address and the history entry. */
function remember() {
  const place = { scroll: scrollY, focus: controls().indexOf(document.activeElement) };
  history.replaceState(place, "", address(here.view, here.query));
}

function setQuery(name, value) {
  if (value) here.query.set(name, value);
  else here.query.delete(name);
  remember();
}

/** Make every link carry the present ticks, so that it may be copied or opened in a new tab. */
function refreshLinks() {
  for (const anchor of document.querySelectorAll("a[href^='#/']")) {
    const { view, query } = parsed(anchor.getAttribute("href"));
    anchor.setAttribute("href", address(view, query));
  }
}

/** Go to where this history entry was left, or to the top of a new one. */
function returnTo(place) {
  (controls()[place?.focus] ?? main.querySelector("h1")).focus({ preventScroll: true });
  scrollTo(0, place?.scroll ?? 0);
}

function keepPlace() {
  let pause;
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(remember, SCROLL_PAUSE);
  });
  addEventListener("click", (event) => event.target.closest("a") && remember(), { capture: true });
  addEventListener("beforeunload", remember);
}

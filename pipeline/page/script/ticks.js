// Ticking bugs and causes as fixed, and the files that would then turn green.

const footer = document.querySelector("footer");

function turnsGreen(file) {
  const isFixed = (bug) =>
    here.ticks.has(bug.name) ||
    file.causes.every((cause) => here.ticks.has(cause.name) || !cause.bugs.includes(bug));
  return file.state !== "crash" && file.bugs.length > 0 && file.bugs.every(isFixed);
}

/** A box that ticks all these names. */
function tickBox(names, label = `Fix ${names.join(", ")}`) {
  const box = h("input", { type: "checkbox", "aria-label": label, onchange: () => tick(names, box.checked) });
  return Object.assign(box, { names, checked: names.every((name) => here.ticks.has(name)) });
}

const tickColumn = (namesOf) => ({ title: "Fix", kind: "tick", cell: (item) => tickBox(namesOf(item)) });

function tick(names, on) {
  for (const name of names) on ? here.ticks.add(name) : here.ticks.delete(name);
  for (const box of main.querySelectorAll("[type=checkbox]"))
    box.checked = box.names.every((name) => here.ticks.has(name));
  remember();
  refreshLinks();
  drawFooter();
  // The footer may just have opened over the box.
  if (main.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
}

/** Drop the ticks of a link that was made from another report, and say so. */
function dropStaleTicks() {
  const stale = [...here.ticks].filter((name) => !bugs.has(name) && !causes.has(name));
  for (const name of stale) here.ticks.delete(name);
  return (
    stale.length > 0 &&
    notice("warning", "The link ticks what this report does not have: ", joined(stale.map(code), ", "))
  );
}

function drawFooter() {
  const green = here.ticks.size > 0 ? failing.filter(turnsGreen) : [];
  const atMost = green.some((file) => file.causes.some((cause) => cause.hides));
  footer.hidden = here.ticks.size === 0;
  refill(
    footer.querySelector("[role=status]"),
    `With ${counted(here.ticks.size, "fix", "fixes")}, ${atMost ? "up to " : ""}`,
    h("b", { id: "green", class: green.length > 0 && "good" }, counted(green.length, "file")),
    " would turn green.",
  );
  leaveRoomForFooter();
}

/** However many lines the footer takes, it covers neither the last row nor the focused one. */
function leaveRoomForFooter() {
  document.documentElement.style.setProperty("--footer", `${footer.offsetHeight}px`);
}

// Elements and words. Every text reaches the page as a text node, never as markup.

/** An element. Attributes and children that are null, undefined or false are left out. */
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isThere(value)) element.setAttribute(name, value);
  }
  return refill(element, children);
}

/** Replace an element's children. They are added one by one, since there may be very many. */
function refill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isThere(child)) element.append(child);
  return element;
}

const isThere = (value) => value !== null && value !== undefined && value !== false;
const number = (value) => value.toLocaleString("en");
const counted = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const distinct = (values) => [...new Set(values)];
const joined = (parts, separator) => parts.map((part, position) => [position > 0 && separator, part]);

// Characters that take no room, pass for a space, or turn the text around them.
const UNSEEN = /((?![ \n\t])[\p{Z}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}])/u;

/** Text in which each character that `unseen` captures is spelled out as its code point. */
function visible(text, unseen = UNSEEN) {
  return text.split(unseen).map((part, position) => {
    if (position % 2 === 0) return part;
    const code = part.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
    return h("span", { class: "unseen" }, `U+${code}`);
  });
}

// Such a run of letters may not fit a phone's line, so it may also break at its capitals.
const LONG_WORD = /(\p{L}{19,})/u;
const HYPHENATED = /((?<!\S)\S{0,20}\p{L}-\p{L}\S{0,20}(?!\S))/u;

/** A name or a sentence that wraps after its punctuation, rather than inside a word. */
function wrapping(text) {
  const breakable = (parts, draw) => parts.map((part, position) => [position > 0 && h("wbr"), draw(part)]);
  const run = (part, position) =>
    position % 2 ? breakable(part.split(/(?<=\p{Ll})(?=\p{Lu})/u), visible) : visible(part);
  return breakable(text.split(/(?<=\S[/:_.,])(?=[\p{L}*#?])|(?<=\S)(?=[@~])/u), (part) =>
    part.split(LONG_WORD).map(run),
  );
}

/** What moves to the next line in one piece, if it fits there. */
const whole = (...children) => h("span", { class: "whole" }, children);
/** Words that a browser would break at a hyphen, as in `<page-margins>`, are kept whole. */
const unbroken = (text) =>
  text.split(HYPHENATED).map((part, at) => (at % 2 ? whole(wrapping(part)) : wrapping(part)));
const code = (text) => h("code", {}, wrapping(text));
const soft = (...children) => h("p", { class: "soft" }, children);
const remark = (...children) => h("div", { class: "remark" }, children);
const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);
const notice = (tone, ...children) => h("div", { class: `notice ${tone}` }, children);
const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
const titled = (title, hint) => h("div", { class: "group" }, h("h2", {}, title), soft(hint));
const columns = (main, side) => h("div", { class: "columns" }, h("div", {}, main), h("aside", {}, side));

/** The top of a view. Its heading takes the focus when the view opens. */
function masthead({ above, title, tone, below }) {
  return h(
    "div",
    { class: "masthead" },
    above && h("p", { class: "above" }, above),
    h("h1", { tabindex: -1, class: tone }, title),
    below && soft(below),
  );
}

/** A bar of `parts`, each a count and a tone, against a total. The numbers always stand beside it. */
function bar(total, ...parts) {
  const part = ([count, tone]) =>
    count > 0 && h("i", { class: tone, style: `width: ${(100 * count) / total}%` });
  return h("div", { class: "bar", "aria-hidden": "true" }, parts.map(part));
}

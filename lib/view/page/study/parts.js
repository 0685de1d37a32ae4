// The pieces that every section is made of.
import { copyOnClick, make } from "#dom.js";
import { brief } from "#numbers.js";

/** @import { Estimate, Settings } from "#study/data.js" */
/** @typedef {Node | string} Content */

/**
 * @param {string} title
 * @param {string} note
 * @param {Content[]} content
 */
export function card(title, note, ...content) {
  const header = make("header", {}, make("h2", {}, title), make("span", { className: "muted", title: note }, note));
  return make("section", { className: "panel" }, header, make("div", { className: "content" }, ...content));
}

/**
 * @param {string[]} headings
 * @param {Content[][]} rows
 */
export function table(headings, rows) {
  const head = make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", { scope: "col" }, heading))));
  const body = rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
  return make("table", {}, head, make("tbody", {}, ...body));
}

/** @param {number} share From 0 to 1. */
export function bar(share, isWeak = false) {
  const element = make("div", { className: isWeak ? "bar weak" : "bar" });
  element.style.width = `${100 * share}%`;
  return element;
}

/**
 * @param {string} label
 * @param {string} line
 */
export function command(label, line) {
  const copy = copyOnClick(make("button", {}, "Copy"), () => line);
  // A line would otherwise break after an option's dashes.
  const words = line.split(/( )/).map((word) => (word === " " ? word : make("span", {}, word)));
  return make("div", { className: "command" }, make("span", {}, label), make("code", {}, ...words), copy);
}

/** @param {Estimate} estimate */
export const estimateText = ([value, low, high]) =>
  low === null || high === null || low === high
    ? brief(value, 4)
    : `${brief(value, 4)} (${brief(low, 4)} to ${brief(high, 4)})`;

/** @param {Settings} settings */
export const settingsText = (settings) => settings.map(([name, text]) => `${name} = ${text}`).join(", ");

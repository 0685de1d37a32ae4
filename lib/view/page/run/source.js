import { byId, make } from "#dom.js";
import { countWhile } from "#numbers.js";
import { LongList, numberCell } from "#run/long_list.js";

/** @import { Session } from "#run/session.js" */

const longestLine = 2000;

/** @param {string} line */
function coloured(line) {
  if (/^\s*(#|\/\/)/.test(line)) return [make("span", { className: "comment" }, line)];
  const [, indent = "", key = ""] = /^([\s-]*)(\w+):(?=\s|$)/.exec(line) ?? [];
  return [indent, make("span", { className: "key" }, key), line.slice(indent.length + key.length)];
}

/**
 * Unless a place was asked for, that of the selected entity's latest event.
 * @param {Session} session
 */
function placeToShow({ place, run: { events }, tick, entityName }) {
  if (place) return place;
  let at = countWhile(events, (event) => event.tick <= tick) - 1;
  while (at >= 0 && !(events[at].subject === entityName && events[at].place)) at--;
  return events[at]?.place ?? "1";
}

/** @param {Session} session */
export function startSource(session) {
  /** @type {string[]} */
  let lines = [];
  let chosen = 0;
  const list = new LongList(byId("lines"), (place) =>
    make(
      "div",
      { className: place + 1 === chosen ? "chosen" : "" },
      numberCell(place + 1, lines.length),
      make("span", {}, ...coloured(lines[place].slice(0, longestLine))),
    ),
  );
  session.paintWhen(
    () => [session.run, placeToShow(session), session.looks],
    () => {
      const [file, line = 0] = placeToShow(session).split(":").map(Number);
      const source = session.run.scenario?.sources[file - 1];
      lines = source?.text.split(/\r\n?|\n/) ?? [];
      chosen = line;
      byId("source").hidden = !source;
      const label = byId("source-place");
      label.title = source?.path ?? "";
      label.textContent = label.title.replace(/.*\//, "") + (line ? `:${line}` : "");
      list.resize(lines.length);
      list.reveal(Math.max(0, line - 1));
      list.paint();
    },
  );
}

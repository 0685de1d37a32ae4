import { byId, make } from "#dom.js";
import { countWhile } from "#numbers.js";
import { LongList, numberCell } from "#run/long_list.js";

/** @import { TraceEvent } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */

const mostCauses = 8;

/**
 * Every word must be in the line, or with a leading `-` must not; `*` is any text.
 * @param {string} filter
 * @returns {(line: string) => boolean}
 */
function matcherOf(filter) {
  const terms = (filter.toLowerCase().match(/\S+/g) ?? []).map((word) => {
    const excludes = /^-[^>]/.test(word);
    return { excludes, parts: word.slice(Number(excludes)).split("*") };
  });
  /** @type {(line: string, parts: string[]) => boolean} */
  const has = (line, parts) => {
    let end = 0;
    return parts.every((part) => {
      const start = line.indexOf(part, end);
      end = start + part.length;
      return start >= 0;
    });
  };
  return (line) => terms.every(({ excludes, parts }) => has(line.toLowerCase(), parts) !== excludes);
}

/**
 * @param {Session} session
 * @param {TraceEvent} event
 */
function eventRow(session, event) {
  const when = event.tick > session.tick ? "future" : event.tick === session.tick ? "now" : "";
  const isChosen = event === session.event;
  const words = make(
    "span",
    {},
    make("b", {}, event.subject),
    " ",
    make("span", { className: "kind" }, event.kind),
    " ",
  );
  words.append(make("bdi", {}, event.detail));
  return make(
    "div",
    {
      className: `${when} ${isChosen ? "chosen" : ""}`,
      role: "option",
      ariaSelected: String(isChosen),
      title: event.line,
      // The row may be made anew before a click could end.
      onmousedown: () => session.showEvent(event),
    },
    numberCell(event.tick, session.last),
    words,
  );
}

/** @param {Session} session */
function paintCauses(session) {
  const items = [];
  for (let event = session.event; items.length < mostCauses;) {
    const cause = event && session.run.eventWithId(event.cause);
    if (!cause) break;
    const words = [make("span", { className: "muted" }, `because ${cause.tick} `), cause.line];
    items.push(make("li", {}, make("button", { onclick: () => session.showEvent(cause) }, ...words)));
    event = cause;
  }
  byId("causes").replaceChildren(...items);
}

/** @param {Session} session */
export function startTrace(session) {
  const filter = byId("filter", HTMLInputElement);
  const onlySelected = byId("only-selected", HTMLInputElement);
  const list = new LongList(byId("events"), (place) => eventRow(session, session.shownEvents[place]));
  const placeNow = () =>
    session.event?.tick === session.tick && session.shownEvents.includes(session.event)
      ? session.shownEvents.indexOf(session.event)
      : countWhile(session.shownEvents, (event) => event.tick <= session.tick) - 1;

  filter.oninput = onlySelected.onchange = () => session.change();
  list.scroller.onkeydown = (key) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key.key];
    if (!step) return;
    key.preventDefault();
    session.showEvent(session.shownEvents[placeNow() + step]);
  };
  session.paintWhen(
    () => [session.run, session.version, filter.value, onlySelected.checked && session.entityName],
    () => {
      const matches = matcherOf(filter.value);
      const subject = onlySelected.checked ? session.entityName : undefined;
      session.shownEvents = session.run.events.filter(
        (event) => event.subject === (subject ?? event.subject) && matches(event.line),
      );
      list.resize(session.shownEvents.length);
      byId("event-count").textContent = session.shownEvents.length.toLocaleString("en");
    },
  );
  session.paintWhen(
    () => [session.event],
    () => paintCauses(session),
  );
  session.paintWhen(
    () => [session.shownEvents, session.tick, session.event, session.looks],
    () => {
      list.reveal(placeNow());
      list.paint();
    },
  );
}

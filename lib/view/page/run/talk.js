// The conversation as a transcript.
import { byId, make } from "#dom.js";
import { countWhile } from "#numbers.js";

/** @import { Run, TraceEvent } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */
/** @typedef {{event: TraceEvent, isPlayer: boolean, picks: TraceEvent[]}} Turn */

const turnsAround = 60; // that have elements, before and after the present

/** @param {Run} run */
function turnsOf(run) {
  /** @type {Turn[]} */
  const turns = [];
  /** @type {Map<string, Turn>} The latest of each entity that is in a talk that it began. */
  const talking = new Map();
  for (const event of run.events) {
    const { subject, kind, detail } = event;
    const begins = kind === "talk" && detail.startsWith("FREE");
    if (kind === "talk" && detail.endsWith("FREE")) talking.delete(subject);
    if (kind === "select" || kind === "choose") talking.get(subject)?.picks.push(event);
    if (!begins && kind !== "say" && kind !== "offer") continue;
    const turn = { event, isPlayer: talking.has(subject), picks: [] };
    if (kind !== "say") talking.set(subject, turn);
    turns.push(turn);
  }
  return turns;
}

/** @param {string} quoted */
function unquoted(quoted) {
  try {
    return String(JSON.parse(quoted));
  } catch {
    return quoted; // a very long line is cut short, and a golden may have been edited
  }
}

/**
 * @param {Session} session
 * @param {Turn} turn
 */
function offerElement(session, { event, picks }) {
  const ids = event.detail.split(",");
  const pick = picks.findLast(({ tick }) => tick <= session.tick);
  const picked = pick?.detail ?? (event.tick <= session.tick ? ids.find((id) => !id.startsWith("(")) : undefined);
  const node = session.run.named.get(event.subject)?.find("machine", "(talk)")?.at(event.tick);
  const replies = ids.map((listed) => {
    const id = listed.replace(/^\((.*)\)$/, "$1");
    const className = id !== listed ? "disabled" : id === picked ? "picked" : "";
    const sign = id !== picked ? "" : pick?.kind === "choose" ? "✓ " : "▸ ";
    return make(
      "li",
      { className, title: id },
      sign,
      make("bdi", {}, session.run.scenario?.replies[`${node} ${id}`] || id),
    );
  });
  return make("ul", { className: "offer", ariaLabel: "Replies on offer" }, ...replies);
}

/**
 * @param {Session} session
 * @param {Turn} turn
 */
function turnElement(session, turn) {
  const { tick, subject, kind, detail } = turn.event;
  if (kind === "talk") return make("h3", {}, `${subject} starts a talk on tick ${tick}`);
  if (kind === "offer") return offerElement(session, turn);
  const name =
    session.run.named.get(subject)?.find("value", "Speaker.name")?.at(Math.max(tick, session.run.first)) || subject;
  return make(
    "div",
    { className: `said ${turn.isPlayer ? "player" : "speaker"}`, onmousedown: () => session.showEvent(turn.event) },
    make("small", {}, make("bdi", {}, name)),
    make("p", { dir: "auto" }, unquoted(detail.slice(detail.indexOf(" ") + 1))),
  );
}

/** @param {Session} session */
export function startTalk(session) {
  const panel = byId("talk");
  /** @type {Turn[]} */
  let turns = [];
  const past = () => countWhile(turns, (turn) => turn.event.tick <= session.tick);
  const picked = () => turns[past() - 1]?.picks.findLast(({ tick }) => tick <= session.tick);
  session.paintWhen(
    () => [session.run, session.run.events.length],
    () => (turns = turnsOf(session.run)),
  );
  session.paintWhen(
    () => [turns, past(), picked(), panel.hidden, session.looks],
    () => {
      if (panel.hidden) return;
      const now = past();
      const first = Math.max(0, now - turnsAround);
      const elements = turns.slice(first, now + turnsAround).map((turn) => turnElement(session, turn));
      for (const element of elements.slice(now - first)) element.classList.add("future");
      panel.replaceChildren(...elements);
      panel.scrollTop = (elements[now - first - 1]?.offsetTop ?? 0) - panel.clientHeight * 0.65;
    },
  );
}

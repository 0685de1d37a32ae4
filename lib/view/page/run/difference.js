// The two traces side by side, around where they part.
import { byId, make } from "#dom.js";

/** @import { Comparison } from "#run/data.js" */
/** @import { Session } from "#run/session.js" */
/** @typedef {[tick: number, line: string]} Line */
/** @typedef {{tick: number, left?: string, right?: string}} Pair */

/**
 * Pairs the lines that both have on one tick, keeping each side's order.
 * @param {Line[]} left
 * @param {Line[]} right
 */
function align(left, right) {
  /** @type {Pair[]} */
  const pairs = [];
  /** @type {(lines: Line[], from: number, line: Line) => boolean} */
  const comes = (lines, from, [tick, text]) => lines.slice(from).some((line) => line[0] === tick && line[1] === text);
  for (let [l, r] = [0, 0]; l < left.length || r < right.length;) {
    const tick = Math.min(left[l]?.[0] ?? Infinity, right[r]?.[0] ?? Infinity);
    let [takesLeft, takesRight] = [left[l]?.[0] === tick, right[r]?.[0] === tick];
    if (takesLeft && takesRight && left[l][1] !== right[r][1]) {
      takesLeft = !comes(right, r, left[l]);
      takesRight = !takesLeft || !comes(left, l, right[r]);
    }
    pairs.push({ tick, left: takesLeft ? left[l++][1] : undefined, right: takesRight ? right[r++][1] : undefined });
  }
  return pairs;
}

/**
 * @param {Comparison} comparison
 * @returns {[Pair[], Pair[]]} Those before the divergence, and the rest.
 */
function pairsOf({ sides: [left, right] }) {
  // Past the end of one side's excerpt, the other's lines would only seem to lack partners.
  const end = Math.min(...[left, right].map(({ isCut, lines }) => (isCut ? lines[lines.length - 1][0] : Infinity)));
  return [
    align(left.lines.slice(0, left.agreed), right.lines.slice(0, right.agreed)),
    align(left.lines.slice(left.agreed), right.lines.slice(right.agreed)).filter((pair) => pair.tick <= end),
  ];
}

/**
 * @param {Session} session
 * @param {Pair} pair
 */
function pairRow(session, { tick, left, right }) {
  /** @type {(text: string | undefined, className: string) => HTMLElement} */
  const cell = (text, className) => make("td", text === undefined || left === right ? {} : { className }, text ?? "");
  const onclick = () => {
    session.seek(tick);
    session.showEvent(session.run.events.find((event) => event.tick === tick && [left, right].includes(event.line)));
  };
  return make("tr", { onclick }, make("th", {}, String(tick)), cell(left, "gone"), cell(right, "new"));
}

/** @param {Session} session */
export function startDifference(session) {
  if (typeof session.comparison?.tick !== "number") return;
  const panel = byId("difference");
  const [before, after] = pairsOf(session.comparison);
  const pairs = [...before, ...after];
  const rows = pairs.map((pair) => pairRow(session, pair));
  rows[before.length]?.classList.add("first");
  const headings = session.runs.map((run, side) => make("th", {}, `${"AB"[side]}: ${run.label}`));
  const head = make("thead", {}, make("tr", {}, make("th", {}, "tick"), ...headings));
  panel.append(make("table", {}, head, make("tbody", {}, ...rows)));
  session.paintWhen(
    () => [session.tick, session.looks],
    () => {
      rows.forEach((row, place) => row.classList.toggle("now", pairs[place].tick === session.tick));
      const latest = pairs.findLastIndex((pair) => pair.tick <= session.tick);
      const row = rows[session.tick === session.comparison?.tick ? before.length : Math.max(0, latest)];
      const offset = (row?.offsetTop ?? 0) - panel.scrollTop;
      if (offset < 30 || offset > panel.clientHeight - 60) panel.scrollTop += offset - panel.clientHeight / 3;
    },
  );
}

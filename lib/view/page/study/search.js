// What `tune` chose, why, and how it got there.
import { make } from "#dom.js";
import { brief } from "#numbers.js";
import { estimateChart } from "#study/charts.js";
import { bar, card, command, estimateText, table } from "#study/parts.js";

/** @import { Estimate, Point, Search } from "#study/data.js" */

const chartHeight = 190;

/**
 * @param {Search} search
 * @param {Point} answer
 */
function answerCard({ defaults, atLimits, replay }, { params }) {
  const before = new Map(defaults);
  const rows = params.map(([name, text]) => [
    name,
    before.get(name) ?? "",
    make("b", {}, text),
    atLimits.includes(name) ? "at an end of its range" : "",
  ]);
  return card("The params", "", table(["Param", "Was", "Tuned", ""], rows), command("Check it again", replay));
}

/**
 * @param {Search} search
 * @param {Point} answer
 */
function influenceCard({ influences }, { goals }) {
  const rows = influences.map(({ param, from, to, changes, share, matters }) => [
    `${param}, ${from} to ${to}`,
    bar(share, !matters),
    ...changes.map((change) => (matters ? `${(change ?? 0) > 0 ? "+" : ""}${brief(change, 3)}` : "noise")),
  ]);
  const headings = ["Moving", "Share of the effect", ...goals.map((goal) => goal.subject)];
  return card("Which params matter", "with the others at the answer", table(headings, rows));
}

/**
 * @param {Search} search
 * @param {Point} answer
 */
function progressCards({ rounds }, { goals, params }) {
  /** @type {(estimateOf: (round: Search["rounds"][0]) => Estimate) => Parameters<typeof estimateChart>[1]} */
  const itemsOf = (estimateOf) =>
    rounds.map((round) => {
      const estimate = estimateOf(round);
      return { x: String(round.runs), estimate, title: `After ${round.runs} runs: ${estimateText(estimate)}` };
    });
  const ofGoals = goals.map(({ subject, band }, place) => {
    const items = itemsOf((round) => round.goals[place] ?? [null, null, null]);
    return card(subject, "predicted for the best params so far", estimateChart("runs", items, band, chartHeight));
  });
  const ofParams = params
    .filter(([, text]) => Number.isFinite(Number(text)))
    .map(([name]) => {
      const items = itemsOf((round) => [Number(new Map(round.best).get(name)), null, null]);
      return card(name, "its best value so far", estimateChart("runs", items, undefined, chartHeight));
    });
  return [...ofGoals, ...ofParams];
}

/**
 * @param {Search} search
 * @param {Point} answer
 */
export function answerSection(search, answer) {
  const influences = search.influences.length > 0 ? [influenceCard(search, answer)] : [];
  return make("div", { className: "cards" }, answerCard(search, answer), ...influences);
}

/**
 * @param {Search} search
 * @param {Point} answer
 */
export function progressSection(search, answer) {
  if (search.rounds.length === 0) return [];
  return [make("h3", {}, "The search"), make("div", { className: "cards small" }, ...progressCards(search, answer))];
}

// What the runs under one set of params gave.
import { make } from "#dom.js";
import { brief, counted } from "#numbers.js";
import { gauge, histogram } from "#study/charts.js";
import { bar, card, command, estimateText, table } from "#study/parts.js";

/** @import { Goal, Metric, Point } from "#study/data.js" */

const mostTexts = 12;
export const verdicts = { pass: ["good", "✓ met"], undecided: ["", "? undecided"], fail: ["bad", "✗ missed"] };

/** @param {Goal[]} goals */
function goalsCard(goals) {
  const rows = goals.map(({ subject, target, estimate, band, verdict }) => {
    const [look, words] = verdicts[verdict];
    return [
      make("span", { className: `chip ${look}` }, words),
      subject,
      target,
      estimateText(estimate),
      gauge(estimate, band),
    ];
  });
  return card("Goals", "", table(["", "Statistic", "Wanted", "Found, with its 95% interval", ""], rows));
}

/**
 * @param {[text: string, runs: number][]} counts
 * @param {number} all
 */
const countsTable = (counts, all) =>
  table(
    ["Value", "Runs", ""],
    counts.slice(0, mostTexts).map(([text, runs]) => [make("bdi", {}, text), String(runs), bar(runs / all)]),
  );

/** @param {Metric} metric */
function metricCard(metric) {
  const { name, kind, n, mean, spread, lowest, highest } = metric;
  if (n === 0) return card(name, "", make("p", { className: "empty" }, "No run gave it a value."));
  if (kind === "text") return card(name, counted(n, "run"), countsTable(metric.counts, n));
  const outliers = lowest.value === highest.value ? { Always: lowest } : { Lowest: lowest, Highest: highest };
  const replays = Object.entries(outliers).map(([label, { value, replay }]) =>
    command(kind === "boolean" ? `A run with ${Boolean(value)}` : `${label}: ${brief(value)}`, replay),
  );
  if (kind === "boolean") {
    const held = Math.round((mean[0] ?? 0) * n);
    return card(
      name,
      `rate ${estimateText(mean)}`,
      countsTable(
        [
          ["true", held],
          ["false", n - held],
        ],
        n,
      ),
      ...replays,
    );
  }
  const [p5, median, p95] = spread.map((value) => brief(value, 4));
  const summary = make(
    "p",
    { className: "muted" },
    `${counted(n, "run")} · median ${median} · 90% from ${p5} to ${p95}`,
  );
  return card(name, `mean ${estimateText(mean)}`, metric.bins.length > 0 ? histogram(metric) : "", summary, ...replays);
}

/**
 * @param {Point} point
 * @param {string} heading
 */
export function pointSection({ runs, errors, failures, goals, metrics }, heading) {
  const facts = [
    counted(runs, "run"),
    errors && `${errors} stopped on an error`,
    failures && `${failures} broke an expectation`,
  ];
  return [
    make("h3", {}, heading, make("span", { className: "muted" }, ` · ${facts.filter(Boolean).join(" · ")}`)),
    ...(goals.length > 0 ? [goalsCard(goals)] : []),
    make("div", { className: "cards small" }, ...metrics.map(metricCard)),
  ];
}

// What study_report.cpp writes into the page. A number that does not exist, or is infinite, is null.

/** @typedef {[value: number | null, low: number | null, high: number | null]} Estimate With its 95% interval. */
/** @typedef {[low: number | null, high: number | null]} Band The values that meet a goal. */
/** @typedef {[name: string, text: string][]} Settings */
/** @typedef {{value: number | null, replay: string}} Outlier */

/**
 * @typedef {object} Study
 * @property {string} title
 * @property {0 | 1 | 3 | 4} status As the command exits.
 * @property {string} seeds
 * @property {Point[]} points Each has the same params, metrics and goals, in one order.
 * @property {{runs: number, message: string, replay: string}[]} incidents
 * @property {Search | null} search Of `tune`, whose one point is its answer.
 * @property {string} loss
 */

/**
 * @typedef {object} Point
 * @property {Settings} params
 * @property {number} runs
 * @property {number} errors
 * @property {number} failures
 * @property {Metric[]} metrics
 * @property {Goal[]} goals
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {"number" | "boolean" | "text"} kind
 * @property {number} n
 * @property {Estimate} mean
 * @property {[p5: number | null, median: number | null, p95: number | null]} spread
 * @property {Outlier} lowest
 * @property {Outlier} highest
 * @property {[low: number, high: number, runs: number][]} bins
 * @property {[text: string, runs: number][]} counts
 */

/**
 * @typedef {object} Goal
 * @property {string} subject
 * @property {string} target
 * @property {Band} band
 * @property {Estimate} estimate
 * @property {"pass" | "undecided" | "fail"} verdict
 */

/**
 * @typedef {object} Search
 * @property {"met" | "outOfReach" | "outOfBudget"} ending
 * @property {number} runs
 * @property {Settings} defaults
 * @property {string[]} atLimits
 * @property {{runs: number, best: Settings, goals: Estimate[]}[]} rounds
 * @property {{param: string, from: string, to: string, changes: (number | null)[], share: number, matters: boolean}[]} influences
 * @property {string} replay
 */

export {};

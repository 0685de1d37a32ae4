// The points of a sweep against their params. One of them is chosen, and the charts are slices through it.
import { byId, fillSelect, make } from "#dom.js";
import { brief, rangeOf } from "#numbers.js";
import { estimateChart, heatMap } from "#study/charts.js";
import { bar, card, estimateText, settingsText, table } from "#study/parts.js";
import { pointSection, verdicts } from "#study/point.js";

/** @import { Band, Estimate, Point } from "#study/data.js" */
/** @typedef {{name: string, of: (point: Point) => Estimate, band?: Band}} Measure */
/** @typedef {{name: string, place: number, values: string[]}} Axis */

const mostRows = 1000;

/**
 * The goals' statistics, and the mean of each metric.
 * @param {Point} first
 * @returns {Measure[]}
 */
function measuresOf({ goals, metrics }) {
  /** @type {Measure[]} */
  const all = goals.map(({ subject, band }, place) => ({
    name: subject,
    band,
    of: (point) => point.goals[place].estimate,
  }));
  metrics.forEach(({ name, kind }, place) => {
    if (kind === "text" || goals.some((goal) => goal.subject === `mean ${name}`)) return;
    all.push({ name: `mean ${name}`, of: (point) => point.metrics[place].mean });
  });
  return all;
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {() => void} onchange
 */
function control(label, names, onchange) {
  const select = make("select", { onchange, name: label });
  fillSelect(select, names);
  if (names.length > 1) byId("controls").append(make("label", {}, label, select));
  return select;
}

export class Grid {
  /** @param {Point[]} points */
  constructor(points) {
    this.points = points;
    this.chosen =
      points.find(({ goals }) => goals.length > 0 && goals.every((goal) => goal.verdict === "pass")) ?? points[0];
    this.measures = measuresOf(points[0]);
    /** @type {Axis[]} */
    this.axes = points[0].params
      .map(([name], place) => ({ name, place, values: [...new Set(points.map((point) => point.params[place][1]))] }))
      .filter((axis) => axis.values.length > 1);

    const names = this.axes.map((axis) => axis.name);
    const paint = () => this.paint();
    this.measureSelect = control(
      "Show",
      this.measures.map((measure) => measure.name),
      paint,
    );
    this.acrossSelect = control("against", names, paint);
    this.upSelect = control("and", names.length > 2 ? names : [], paint);
    this.upSelect.selectedIndex = 1;
    byId("controls").append(make("span", { className: "spacer" }));
    this.valueSelects = this.axes.map(({ name, values }) => control(`${name} =`, values, () => this.chooseBySelects()));
    byId("controls").hidden = false;
    this.rows = this.addTable();
  }

  chooseBySelects() {
    const matches = (/** @type {Point} */ point) =>
      this.axes.every(
        ({ place, values }, at) => point.params[place][1] === values[this.valueSelects[at].selectedIndex],
      );
    this.choose(this.points.find(matches) ?? this.chosen);
  }

  /** @param {Point} point */
  choose(point) {
    this.chosen = point;
    this.paint();
  }

  addTable() {
    const shown = this.points.slice(0, mostRows);
    const rows = shown.map((point) => [
      ...this.axes.map(({ place }) => make("b", {}, point.params[place][1])),
      ...this.measures.map(({ of }, place) => {
        const sign = place < point.goals.length ? ` ${verdicts[point.goals[place].verdict][1][0]}` : "";
        return make("span", { title: estimateText(of(point)) }, brief(of(point)[0], 4) + sign);
      }),
      String(point.errors + point.failures),
    ]);
    const element = table([...this.axes, ...this.measures].map(({ name }) => name).concat("runs with problems"), rows);
    const notes = this.points.length > mostRows ? [`the first ${mostRows}`] : [];
    const marks = Object.values(verdicts).map(([, words]) => words);
    if (shown[0].goals.length > 0) notes.push(`goals: ${marks.join(", ")}`);
    byId("points").append(card("All points", notes.join(" · "), element));
    return [...element.tBodies[0].rows].map((row, place) =>
      Object.assign(row, { onclick: () => this.choose(shown[place]) }),
    );
  }

  /**
   * The points that differ from the chosen one only along these axes.
   * @param {Measure} measure
   * @param {Axis[]} free
   */
  slice(measure, ...free) {
    const fixed = this.axes.filter((axis) => !free.includes(axis));
    const items = this.points
      .filter(({ params }) => fixed.every(({ place }) => params[place][1] === this.chosen.params[place][1]))
      .map((point) => ({
        x: point.params[free[0].place][1],
        y: point.params[free[free.length - 1].place][1],
        estimate: measure.of(point),
        value: measure.of(point)[0],
        title: `${settingsText(point.params)}: ${estimateText(measure.of(point))}`,
        isChosen: point === this.chosen,
        choose: () => this.choose(point),
      }));
    return { items, where: settingsText(fixed.map(({ place }) => this.chosen.params[place])) };
  }

  /**
   * How far each param moves the measure, averaged over the other params.
   * @param {Measure} measure
   */
  effectsCard(measure) {
    const effects = this.axes.map(({ name, place }) => {
      const means = [...Map.groupBy(this.points, ({ params }) => params[place][1]).values()].flatMap((alike) => {
        const values = alike.flatMap((point) => measure.of(point)[0] ?? []);
        return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : [];
      });
      const [low, high] = rangeOf(means);
      return { name, low, high, size: Math.max(0, high - low) };
    });
    effects.sort((a, b) => b.size - a.size);
    const rows = effects.map(({ name, low, high, size }) => [
      name,
      bar(size / (effects[0].size || 1)),
      `${brief(low, 4)} to ${brief(high, 4)}`,
    ]);
    return card("Which params matter", "averaged over the others", table(["Param", "Effect", measure.name], rows));
  }

  /** @param {Measure} measure */
  charts(measure) {
    const across = this.axes[Math.max(0, this.acrossSelect.selectedIndex)];
    const line = this.slice(measure, across);
    const note = ["with its 95% interval", line.where].filter(Boolean).join(", at ");
    const cards = [card(measure.name, note, estimateChart(across.name, line.items, measure.band))];
    const up = [this.axes[this.upSelect.selectedIndex], ...this.axes].find((axis) => axis && axis !== across);
    if (!up) return cards;
    const plane = this.slice(measure, across, up);
    return [
      ...cards,
      card(measure.name, plane.where && `at ${plane.where}`, heatMap(across, up, plane.items)),
      this.effectsCard(measure),
    ];
  }

  paint() {
    const measure = this.measures[this.measureSelect.selectedIndex];
    byId("overview").replaceChildren(...(measure && this.axes.length > 0 ? this.charts(measure) : []));
    byId("point").replaceChildren(...pointSection(this.chosen, `At ${settingsText(this.chosen.params)}`));
    this.axes.forEach(
      ({ place, values }, at) => (this.valueSelects[at].selectedIndex = values.indexOf(this.chosen.params[place][1])),
    );
    this.rows.forEach((row, place) => row.classList.toggle("chosen", this.points[place] === this.chosen));
  }
}

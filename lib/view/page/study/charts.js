import { makeSvg } from "#dom.js";
import { brief, clamp, marksBetween, rangeOf } from "#numbers.js";

/** @import { Band, Estimate, Metric } from "#study/data.js" */
/** @typedef {{title: string, isChosen?: boolean, choose?: () => void}} Choice */
/** @typedef {(value: number) => number} Scale */

const [width, left, right, top, foot] = [440, 54, 426, 10, 38];
const mostLabels = 10; // along an axis of names
const mostBars = 32; // side by side in a histogram

/**
 * @param {number[]} range
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
const scaleOf =
  ([low, high], from, to) =>
  (value) =>
    from + ((to - from) * (value - low)) / (high - low);

/**
 * A range around the values, which is never empty.
 * @param {(number | null)[]} values
 */
function around(values, share = 0.06) {
  const [low, high] = rangeOf(values.filter((value) => value !== null));
  if (low > high) return [0, 1];
  const room = (high - low) * share || Math.abs(high) * 0.1 || 1;
  return [low - room, high + room];
}

class Chart {
  /**
   * @param {string} label
   * @param {number} height
   */
  constructor(label, height) {
    this.element = makeSvg("svg", {
      class: "chart",
      viewBox: `0 0 ${width} ${height}`,
      role: "group",
      "aria-label": label,
    });
    this.bottom = height - foot;
  }

  /** @type {typeof makeSvg} */
  add = (...parts) => this.element.appendChild(makeSvg(...parts));

  /**
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   * @param {Choice} choice
   */
  addChoice(tag, attributes, { title, choose }) {
    const shape = this.add(tag, attributes, makeSvg("title", {}, title));
    if (!choose) return;
    shape.setAttribute("role", "button");
    shape.addEventListener("click", choose);
  }

  /**
   * @param {[x: number, text: string][]} marks
   * @param {string} name
   */
  labelAcross(marks, name) {
    const every = Math.ceil(marks.length / mostLabels);
    for (const [x, text] of marks.filter((_, place) => place % every === 0)) {
      this.add("text", { x, y: this.bottom + 15, "text-anchor": "middle" }, text);
    }
    this.add("text", { x: (left + right) / 2, y: this.bottom + 33, "text-anchor": "middle" }, name);
  }

  /**
   * @param {number} y
   * @param {string} text
   */
  labelUp(y, text) {
    this.add("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, text);
  }

  /**
   * @param {number[]} range
   * @param {string} name
   */
  across(range, name, leastStep = 0) {
    const xOf = scaleOf(range, left, right);
    const marks = marksBetween(range[0], range[1], Math.max(leastStep, (range[1] - range[0]) / 7));
    this.labelAcross(
      marks.map((mark) => [xOf(mark), brief(mark)]),
      name,
    );
    return xOf;
  }

  /** @param {number[]} range */
  up(range, leastStep = 0) {
    const yOf = scaleOf(range, this.bottom, top);
    for (const mark of marksBetween(
      range[0],
      range[1],
      Math.max(leastStep, ((range[1] - range[0]) * 26) / this.bottom),
    )) {
      this.add("path", { class: "rule", d: `M${left} ${yOf(mark)}H${right}` });
      this.labelUp(yOf(mark), brief(mark));
    }
    return yOf;
  }
}

/**
 * Estimates against numbers, joined and with their intervals as a ribbon; or against names, each with a whisker.
 * @param {string} name Of what runs across.
 * @param {(Choice & {x: string, estimate: Estimate})[]} items
 * @param {Band} [band]
 */
export function estimateChart(name, items, band, height = 260) {
  const chart = new Chart(`Against ${name}`, height);
  const yOf = chart.up(around([...items.flatMap((item) => item.estimate), ...(band ?? [])]));
  if (band?.some((end) => end !== null)) {
    const [low, high] = [band[0] === null ? chart.bottom : yOf(band[0]), band[1] === null ? top : yOf(band[1])];
    chart.add("rect", { class: "band", x: left, y: high, width: right - left, height: Math.max(1, low - high) });
    chart.add("text", { class: "goal", x: left + 4, y: Math.max(high, top + 14) - 3 }, "goal");
  }
  const isNumeric = items.every(({ x }) => x !== "" && Number.isFinite(Number(x)));
  const xOf = isNumeric
    ? chart.across(
        around(
          items.map(({ x }) => Number(x)),
          0.04,
        ),
        name,
      )
    : scaleOf([-0.5, items.length - 0.5], left, right);
  if (!isNumeric)
    chart.labelAcross(
      items.map(({ x }, place) => [xOf(place), x]),
      name,
    );

  const dots = items.flatMap((item, place) => {
    const [value, low, high] = item.estimate;
    if (value === null) return [];
    return [
      {
        item,
        x: xOf(isNumeric ? Number(item.x) : place),
        y: yOf(value),
        low: yOf(low ?? value),
        high: yOf(high ?? value),
      },
    ];
  });
  dots.sort((a, b) => a.x - b.x);
  if (isNumeric && dots.length > 1) {
    const outline = [...dots.map(({ x, high }) => [x, high]), ...dots.map(({ x, low }) => [x, low]).reverse()];
    chart.add("polygon", { class: "interval", points: outline.join(" ") });
    chart.add("polyline", { class: "line", points: dots.map(({ x, y }) => [x, y]).join(" ") });
  }
  for (const { item, x, y, low, high } of dots) {
    if (!isNumeric || dots.length === 1) chart.add("path", { class: "whisker", d: `M${x} ${low}V${high}` });
    chart.addChoice(
      "circle",
      { class: item.isChosen ? "dot chosen" : "dot", cx: x, cy: y, r: item.choose ? 4.5 : 2.5 },
      item,
    );
  }
  return chart.element;
}

/** @param {Metric["bins"]} bins */
const leastGap = (bins) => rangeOf(bins.slice(1).map(([low], place) => low - bins[place][0]))[0];

/**
 * Gathers single values into ranges if they lie too close for each to have a bar that can be seen.
 * @param {Metric["bins"]} bins
 * @returns {Metric["bins"]}
 */
function widened(bins) {
  const [first, last] = rangeOf(bins.map(([low]) => low));
  const step = (last - first) / mostBars;
  if (leastGap(bins) >= step) return bins;
  const groups = Map.groupBy(bins, ([low]) => Math.min(mostBars - 1, Math.floor((low - first) / step)));
  return [...groups].map(([place, alike]) => [
    first + place * step,
    first + (place + 1) * step,
    alike.reduce((sum, [, , runs]) => sum + runs, 0),
  ]);
}

/** @param {Metric} metric */
export function histogram({ name, bins: exactBins }) {
  const bins = widened(exactBins);
  const chart = new Chart(`How ${name} is distributed`, 170);
  const yOf = chart.up([0, rangeOf(bins.map(([, , runs]) => runs))[1] * 1.05], 1);
  // A bin of one value is drawn as wide as the nearest two allow.
  const gap = leastGap(bins);
  const half = bins.some(([low, high]) => high > low) ? 0 : Number.isFinite(gap) ? gap / 2 : 0.5;
  const ends = bins.flatMap(([low, high]) => [low - half, high + half]);
  const areWhole = exactBins.every(([low]) => Number.isInteger(low));
  const xOf = chart.across(around(ends, bins.length > 1 ? 0.02 : 3), name, areWhole ? 1 : 0);
  for (const [low, high, runs] of bins) {
    const [x, y] = [xOf(low - half), yOf(runs)];
    const title = `${low === high ? brief(low) : `${brief(low)} to ${brief(high)}`}: ${runs} runs`;
    const size = { width: Math.max(1.5, xOf(high + half) - x - 1), height: chart.bottom - y };
    chart.addChoice("rect", { class: "column", x, y, ...size }, { title });
  }
  return chart.element;
}

/**
 * Viridis, whose lightness rises with the value.
 * @param {number} share
 */
function heatColour(share) {
  const stops = [
    [68, 1, 84],
    [59, 82, 139],
    [33, 145, 140],
    [94, 201, 98],
    [253, 231, 37],
  ];
  const place = clamp(Math.floor(share * 4), 0, 3);
  return `rgb(${stops[place].map((from, part) => Math.round(from + (stops[place + 1][part] - from) * (share * 4 - place)))})`;
}

/**
 * @param {{name: string, values: string[]}} across
 * @param {{name: string, values: string[]}} up
 * @param {(Choice & {x: string, y: string, value: number | null})[]} cells
 */
export function heatMap(across, up, cells) {
  const chart = new Chart(`Against ${across.name} and ${up.name}`, 260);
  const [low, high] = rangeOf(cells.flatMap(({ value }) => value ?? []));
  const keyWidth = 52;
  const size = {
    width: (right - keyWidth - left) / across.values.length,
    height: (chart.bottom - top) / up.values.length,
  };
  const cornerOf = (/** @type {{x: string, y: string}} */ { x, y }) => ({
    x: left + across.values.indexOf(x) * size.width,
    y: chart.bottom - (up.values.indexOf(y) + 1) * size.height,
  });
  for (const cell of cells) {
    const share = high > low ? ((cell.value ?? low) - low) / (high - low) : 0.5;
    const { x, y } = cornerOf(cell);
    chart.addChoice("rect", { x, y, ...size, fill: cell.value === null ? "var(--tint)" : heatColour(share) }, cell);
    if (size.width < 38 || size.height < 14) continue;
    const style = `fill: ${cell.value === null ? "var(--muted)" : share < 0.45 ? "#fff" : "#000"}; text-anchor: middle`;
    chart.add(
      "text",
      { class: "cell-text", x: x + size.width / 2, y: y + size.height / 2 + 4, style },
      brief(cell.value, 3),
    );
  }
  for (const cell of cells) if (cell.isChosen) chart.add("rect", { class: "frame", ...cornerOf(cell), ...size });
  chart.labelAcross(
    across.values.map((text, place) => [left + (place + 0.5) * size.width, text]),
    across.name,
  );
  up.values.forEach((text, place) => {
    if (place % Math.ceil(up.values.length / mostLabels) === 0)
      chart.labelUp(chart.bottom - (place + 0.5) * size.height, text);
  });
  chart.add("text", { transform: `translate(9 ${chart.bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, up.name);
  const keyLeft = right - keyWidth + 12;
  for (let y = top; y < chart.bottom; y += 4) {
    chart.add("rect", {
      x: keyLeft,
      y,
      width: 8,
      height: 4.5,
      fill: heatColour((chart.bottom - y) / (chart.bottom - top)),
    });
  }
  chart.add("text", { x: keyLeft + 12, y: top + 9 }, brief(high, 3));
  chart.add("text", { x: keyLeft + 12, y: chart.bottom }, brief(low, 3));
  return chart.element;
}

/**
 * An estimate's interval over the values that meet its goal.
 * @param {Estimate} estimate
 * @param {Band} band
 */
export function gauge([value, low, high], band) {
  const percent = scaleOf(around([value, low, high, ...band], 0.25), 0, 100);
  const [from, to] = [band[0] === null ? 0 : percent(band[0]), band[1] === null ? 100 : percent(band[1])];
  const element = makeSvg("svg", { class: "gauge", "aria-hidden": "true" });
  element.append(makeSvg("rect", { class: "band", x: `${from}%`, width: `${to - from}%`, height: 18 }));
  if (value === null) return element;
  element.append(
    makeSvg("line", {
      class: "whisker",
      x1: `${percent(low ?? value)}%`,
      x2: `${percent(high ?? value)}%`,
      y1: 9,
      y2: 9,
    }),
    makeSvg("circle", { class: "dot", cx: `${percent(value)}%`, cy: 9, r: 4 }),
  );
  return element;
}

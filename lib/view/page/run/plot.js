// A value over time, as a line that steps.
import { rangeOf } from "#numbers.js";
import { themed } from "#theme.js";

/** @import { Track } from "#run/run.js" */

/**
 * One for a number or a bool, three for a vec, and none for anything else.
 * @param {unknown} value
 */
function numbersIn(value) {
  if (typeof value === "number" || typeof value === "boolean") return [Number(value)];
  const parts =
    typeof value === "string"
      ? value
          .replace(/^\((.*)\)$/, "$1")
          .split(", ")
          .map(Number)
      : [];
  return value !== "" && parts.every(Number.isFinite) ? parts : [];
}

export class Plot {
  /** @param {Track} track */
  constructor(track) {
    this.ticks = track.ticks;
    this.rows = track.values.map(numbersIn);
    const [low, high] = rangeOf(this.rows.flat());
    this.low = low;
    this.high = high;
  }

  /** @param {Track} track */
  static suits(track) {
    return track.values.every((value) => value === null || numbersIn(value).length > 0);
  }

  /**
   * The parts of a vec are solid, dashed and dotted.
   * @param {CanvasRenderingContext2D} pen
   * @param {(tick: number) => number} xOf
   * @param {number} lastTick
   * @param {number} top
   * @param {number} height
   */
  draw(pen, xOf, lastTick, top, height) {
    const span = this.high - this.low;
    /** @param {number} value */
    const yOf = (value) => top + height * (span > 0 ? (this.high - value) / span : 0.5);
    pen.lineWidth = 1.4;
    [[], [5, 2], [1.5, 2]].forEach((dashes, part) => {
      pen.beginPath();
      this.rows.forEach((row, place) => {
        if (part >= row.length) return;
        const joins = part < (this.rows[place - 1]?.length ?? 0);
        pen[joins ? "lineTo" : "moveTo"](xOf(this.ticks[place]), yOf(row[part]));
        pen.lineTo(xOf(this.ticks[place + 1] ?? lastTick), yOf(row[part]));
      });
      pen.setLineDash(dashes);
      pen.strokeStyle = themed(["accent", "bad", "good"][part]);
      pen.stroke();
    });
    pen.setLineDash([]);
  }
}

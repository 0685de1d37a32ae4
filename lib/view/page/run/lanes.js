// The rows of the timeline, and how they are drawn.
import { brief, countWhile, marksBetween } from "#numbers.js";
import { fillFitted, freshPen } from "#run/canvas.js";
import { colourOf, markNumber } from "#run/marks.js";
import { Plot } from "#run/plot.js";
import { inkOnPalette, themed } from "#theme.js";

/** @import { Entity, Run, Track } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */
/** @typedef {{run: Run, entity: Entity, track: Track, name: string, note: string, plot?: Plot, top: number, height: number}} Lane */

export const gutter = 150;
export const axisHeight = 20;
const rightMargin = 14;

/**
 * An entity without a machine gets a lane only if it comes or goes.
 * @param {Entity} entity
 * @param {Run} run
 */
function tracksToShow(entity, run) {
  const machines = entity.machines.filter((track) => track.values.some(Boolean));
  const changing = machines.filter((track) => track.ticks.length > 1);
  const comesOrGoes = entity.life.ticks.some((tick) => tick > run.first);
  const states = changing.length > 0 ? changing : machines;
  return [...entity.tracksOf("watch"), ...(states.length === 0 && comesOrGoes ? [entity.life] : states)];
}

/**
 * Where two runs are compared, each lane has the other's below it.
 * @param {Session} session
 */
export function lanesOf({ runs }) {
  const all = runs.flatMap((run, side) =>
    run.entities.flatMap((entity) => tracksToShow(entity, run).map((track) => ({ run, side, entity, track }))),
  );
  let top = axisHeight + 3;
  return [...Map.groupBy(all, ({ entity }) => entity.name).values()]
    .flatMap((own) => [...Map.groupBy(own, ({ track }) => `${track.topic} ${track.name}`).values()].flat())
    .map(({ run, side, entity, track }) => {
      const isWatch = track.topic === "watch";
      const plot = isWatch && Plot.suits(track) ? new Plot(track) : undefined;
      const height = plot ? 52 : 22;
      const name = (runs.length > 1 ? `${"AB"[side]}  ` : "") + (isWatch ? track.name : entity.name);
      top += height;
      const note = track.topic === "machine" ? track.name : "";
      return /** @type {Lane} */ ({ run, entity, track, name, note, plot, top: top - height, height });
    });
}

/** The ticks in sight. */
export class TimeAxis {
  from = 0;
  to = 1;
  width = 0;

  get pixelsPerTick() {
    return (this.width - gutter - rightMargin) / (this.to - this.from);
  }

  /** @param {number} tick */
  xOf = (tick) => gutter + (tick - this.from) * this.pixelsPerTick;
  /** @param {number} x */
  tickAt = (x) => this.from + (x - gutter) / this.pixelsPerTick;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {TimeAxis} axis
 */
function paintBars(pen, { run, entity, track, top, height }, axis) {
  const { ticks, values } = track;
  const isLife = track === entity.life;
  let paintedTo = 0;
  for (const [made, destroyed] of entity.lives) {
    const [from, to] = [Math.max(made, axis.from), Math.min(destroyed, run.last + 1, axis.to)];
    for (let place = Math.max(0, track.placeAt(from)); from < to && ticks[place] < to; place++) {
      const left = axis.xOf(Math.max(ticks[place], from));
      const right = axis.xOf(Math.min(ticks[place + 1] ?? to, to));
      if (!values[place] || right < paintedTo) continue;
      paintedTo = right + 0.5;
      const width = right - left;
      pen.fillStyle = isLife ? themed("wall") : colourOf(markNumber(track, values[place]));
      pen.fillRect(left, top + 2, Math.max(1, width > 4 ? width - 1 : width), height - 4);
      pen.fillStyle = inkOnPalette;
      if (!isLife && width > 20) fillFitted(pen, values[place], left + 4, top + height / 2 + 0.5, width - 7);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {TimeAxis} axis
 */
function paintLane(pen, lane, axis) {
  const { name, note, plot, top, height } = lane;
  const middle = top + height / 2 + 0.5;
  pen.fillStyle = themed("ink");
  fillFitted(pen, name, 12, middle, gutter - 18);
  pen.fillStyle = themed("muted");
  const noteLeft = 18 + pen.measureText(name).width;
  fillFitted(pen, note, noteLeft, middle, gutter - 6 - noteLeft);
  if (!plot) return paintBars(pen, lane, axis);
  pen.textAlign = "right";
  pen.fillText(brief(plot.high), gutter - 6, top + 10);
  pen.fillText(brief(plot.low), gutter - 6, top + height - 8);
  pen.textAlign = "left";
  pen.save();
  pen.beginPath();
  pen.rect(gutter, top + 2, axis.xOf(axis.to) - gutter, height - 4);
  pen.fillStyle = themed("tint");
  pen.fill();
  pen.clip();
  plot.draw(pen, axis.xOf, lane.run.last + 1, top + 6, height - 12);
  pen.restore();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Session} session
 * @param {Lane[]} lanes
 * @param {TimeAxis} axis
 * @param {number} scrollTop
 */
export function paintLanes(canvas, session, lanes, axis, scrollTop) {
  const { pen, width, height } = freshPen(canvas);
  pen.translate(0, -scrollTop);
  const countAbove = (/** @type {number} */ y) => countWhile(lanes, (lane) => lane.top + lane.height < y);
  for (const lane of lanes.slice(countAbove(scrollTop), countAbove(scrollTop + height) + 1)) {
    pen.fillStyle = themed("accent-tint");
    if (lane.entity.name === session.entityName) pen.fillRect(0, lane.top, width, lane.height);
    paintLane(pen, lane, axis);
  }
  pen.translate(0, scrollTop);
  pen.fillStyle = themed("tint");
  pen.fillRect(0, 0, width, axisHeight);
  pen.fillStyle = themed("muted");
  pen.fillText("tick", 12, axisHeight / 2);
  for (const tick of marksBetween(axis.from, axis.to, Math.max(1, 60 / axis.pixelsPerTick))) {
    pen.fillRect(Math.round(axis.xOf(tick)), 5, 1, axisHeight - 5);
    fillFitted(pen, String(tick), axis.xOf(tick) + 5, axisHeight / 2, width - axis.xOf(tick) - 5);
  }
  if (lanes.length === 0) pen.fillText("This run has no machine and no watch.", gutter, axisHeight + 24);
  pen.fillStyle = themed("bad");
  for (const tick of session.troubles) {
    for (let y = 0; y < height && tick >= axis.from; y += 7) pen.fillRect(axis.xOf(tick) - 1, y, 2, 4);
  }
}

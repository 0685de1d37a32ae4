// The timeline's scrolling, zooming and pointing.
import { byId } from "#dom.js";
import { clamp, countWhile } from "#numbers.js";
import { TimeAxis, axisHeight, gutter, lanesOf, paintLanes } from "#run/lanes.js";

/** @import { Lane } from "#run/lanes.js" */
/** @import { Session } from "#run/session.js" */

const fewestTicks = 10;

class Timeline {
  scroller = byId("timeline-scroller");
  axis = new TimeAxis();
  /** @type {Lane[]} */
  lanes = [];
  /** How many ticks are in sight, at most. */
  span = Infinity;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {PointerEvent} pointer */
  locate({ clientX, clientY }) {
    const box = this.scroller.getBoundingClientRect();
    const y = clientY - box.top + this.scroller.scrollTop;
    /** @type {Lane | undefined} */
    const lane = this.lanes[countWhile(this.lanes, ({ top, height }) => top + height <= y)];
    const x = clientX - box.left;
    return { x, tick: Math.floor(this.axis.tickAt(x)), lane: clientY - box.top > axisHeight ? lane : undefined };
  }

  /** @param {PointerEvent} pointer */
  press(pointer) {
    const { x, tick, lane } = this.locate(pointer);
    if (x >= this.scroller.clientWidth) return;
    if (lane) this.session.change({ entityName: lane.entity.name });
    if (x < gutter) return;
    this.scroller.setPointerCapture(pointer.pointerId);
    this.session.seek(tick);
  }

  /** @param {PointerEvent} pointer */
  point(pointer) {
    const { x, tick, lane } = this.locate(pointer);
    if (this.scroller.hasPointerCapture(pointer.pointerId)) this.session.seek(tick);
    const value = lane && lane.track !== lane.entity.life && lane.entity.existsAt(tick) ? lane.track.at(tick) : "";
    byId("timeline-readout").textContent = lane && x >= gutter && value ? `${lane.name} on ${tick}: ${value}` : "";
  }

  /** @param {number} step */
  selectNeighbour(step) {
    const names = [...new Set(this.lanes.map((lane) => lane.entity.name))];
    const entityName = names[clamp(names.indexOf(this.session.entityName) + step, 0, names.length - 1)];
    if (entityName) this.session.change({ entityName });
  }

  /** @param {number} factor */
  zoom(factor) {
    this.span = Math.max(fewestTicks, (this.axis.to - this.axis.from) * factor);
    this.session.change();
  }

  /** Keeps the present in sight, and otherwise stays put. */
  placeAxis() {
    const { axis, session } = this;
    const span = Math.min(this.span, session.last + 1 - session.first);
    const stays = Math.abs(axis.to - axis.from - span) < 1e-6 && session.tick >= axis.from && session.tick < axis.to;
    axis.from = clamp(stays ? axis.from : session.tick - span / 2, session.first, session.last + 1 - span);
    axis.to = axis.from + span;
    axis.width = this.scroller.clientWidth;
    byId("playhead").style.left = `${axis.xOf(session.tick)}px`;
  }

  revealSelected() {
    const lane = this.lanes.find(({ entity }) => entity.name === this.session.entityName);
    const { scrollTop, clientHeight } = this.scroller;
    if (lane)
      this.scroller.scrollTop = clamp(scrollTop, lane.top + lane.height - clientHeight, lane.top - axisHeight - 3);
  }
}

/** @param {Session} session */
export function startTimeline(session) {
  const timeline = new Timeline(session);
  const { scroller, axis } = timeline;
  scroller.onscroll = () => session.change();
  scroller.onpointerdown = (pointer) => timeline.press(pointer);
  scroller.onpointermove = (pointer) => timeline.point(pointer);
  scroller.onpointerleave = () => byId("timeline-readout").replaceChildren();
  scroller.onkeydown = (key) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key.key];
    if (!step) return;
    key.preventDefault();
    timeline.selectNeighbour(step);
  };
  byId("time-in").onclick = () => timeline.zoom(1 / 3);
  byId("time-out").onclick = () => timeline.zoom(3);
  byId("time-fit").onclick = () => timeline.zoom(Infinity);

  session.paintWhen(
    () => [session.version],
    () => {
      timeline.lanes = lanesOf(session);
      const last = timeline.lanes.at(-1);
      const height = last ? last.top + last.height + 3 : 0;
      byId("timeline-extent").style.height = `${height}px`;
      byId("timeline").style.setProperty("--lanes", `${height}px`);
    },
  );
  session.paintWhen(
    () => [session.entityName],
    () => timeline.revealSelected(),
  );
  session.paintWhen(
    () => [session.tick, session.version, session.looks, timeline.span],
    () => timeline.placeAxis(),
  );
  session.paintWhen(
    () => [timeline.lanes, axis.from, axis.to, scroller.scrollTop, session.entityName, session.looks],
    () => paintLanes(byId("timeline-canvas", HTMLCanvasElement), session, timeline.lanes, axis, scroller.scrollTop),
  );
}

// What the reader is looking at. Every panel draws from it, once a frame at most.
import { clamp } from "#numbers.js";
import { Run } from "#run/run.js";

/** @import { PageData } from "#run/data.js" */
/** @import { TraceEvent } from "#run/run.js" */

export class Session {
  tick = 0;
  entityName = "world";
  /** A place in the sources that was asked for on this tick. */
  place = "";
  /** @type {TraceEvent | undefined} */
  event;
  /**
   * Those that pass the trace's filter.
   * @type {TraceEvent[]}
   */
  shownEvents = [];
  /** Goes up when the recording grows. */
  version = 0;
  /** Goes up when the theme or a size changes. */
  looks = 0;

  /** @type {(() => void)[]} */
  #painters = [];
  #frame = 0;

  /** @param {PageData} data */
  constructor(data) {
    this.comparison = data.comparison;
    this.runs = data.runs.map((run) => new Run(run));
    this.run = this.runs.findLast((run) => run.scenario) ?? this.runs[this.runs.length - 1];
    this.rate = this.run.scenario?.rate;
  }

  get first() {
    return Math.min(...this.runs.map((run) => run.first));
  }

  get last() {
    return Math.max(...this.runs.map((run) => run.last));
  }

  get entity() {
    return this.run.named.get(this.entityName) ?? this.run.world;
  }

  get otherRun() {
    return this.runs.find((run) => run !== this.run);
  }

  /** The ticks that call for a look. */
  get troubles() {
    const ticks = this.runs.flatMap((run) => run.verdict?.problems.map((problem) => problem.tick) ?? []);
    return typeof this.comparison?.tick === "number" ? [...ticks, this.comparison.tick] : ticks;
  }

  /**
   * Paints in the first frame, and in each in which one of its inputs has changed.
   * @param {() => unknown[]} inputs
   * @param {() => void} paint
   */
  paintWhen(inputs, paint) {
    /** @type {unknown[] | undefined} */
    let before;
    this.#painters.push(() => {
      const now = inputs();
      if (before && now.every((input, place) => input === before?.[place])) return;
      before = now;
      paint();
    });
  }

  /** @param {Partial<Session>} changes */
  change(changes = {}) {
    Object.assign(this, changes);
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.paint();
    });
  }

  paint() {
    for (const paint of this.#painters) paint();
  }

  restyle() {
    this.change({ looks: this.looks + 1 });
  }

  /** @param {number} tick */
  seek(tick) {
    if (Number.isFinite(tick)) this.change({ tick: clamp(Math.round(tick), this.first, this.last), place: "" });
  }

  /** @param {TraceEvent | undefined} event */
  showEvent(event) {
    if (!event) return;
    const hasEntity = event.subject !== "world" && this.run.named.has(event.subject);
    this.seek(event.tick);
    this.change({ event, place: event.place, entityName: hasEntity ? event.subject : this.entityName });
  }
}

// A recording, ready to be asked about any tick.
import { countWhile } from "#numbers.js";

/** @import { Recording, RunData, Topic } from "#run/data.js" */
/**
 * @typedef {object} TraceEvent
 * @property {number} tick
 * @property {string} line
 * @property {string} subject
 * @property {string} kind
 * @property {string} detail
 * @property {string} place
 * @property {number} id
 * @property {number} cause
 */

/** Something that holds each of its values from that value's tick to the next one's. */
export class Track {
  /** @type {number[]} */
  ticks = [];
  /** @type {any[]} */
  values = [];

  /**
   * @param {Topic} topic
   * @param {string} name
   */
  constructor(topic, name) {
    this.topic = topic;
    this.name = name;
  }

  /**
   * -1 before the first.
   * @param {number} tick
   */
  placeAt(tick) {
    return countWhile(this.ticks, (own) => own <= tick) - 1;
  }

  /** @param {number} tick */
  at(tick) {
    return this.values[this.placeAt(tick)];
  }

  /**
   * @param {number} tick
   * @param {unknown} value
   */
  add(tick, value) {
    this.ticks.push(tick);
    this.values.push(value);
  }

  /**
   * Adds the value only if it is news.
   * @param {number} tick
   * @param {unknown} value
   */
  update(tick, value) {
    if (JSON.stringify(value) !== JSON.stringify(this.values.at(-1))) this.add(tick, value);
  }
}

export class Entity {
  /** @type {Map<string, Track>} */
  tracks = new Map();
  /** @type {Track[]} */
  machines = [];
  life = new Track("alive", "alive");
  position = new Track("position", "position");
  colliders = new Track("colliders", "colliders");

  /**
   * @param {string} name
   * @param {string} prefab
   */
  constructor(name, prefab) {
    this.name = name;
    this.prefab = prefab;
    for (const track of [this.life, this.position, this.colliders])
      this.tracks.set(`${track.topic} ${track.name}`, track);
  }

  /**
   * @param {Topic} topic
   * @param {string} name
   */
  find(topic, name) {
    return this.tracks.get(`${topic} ${name}`);
  }

  /**
   * @param {Topic} topic
   * @param {string} name
   */
  track(topic, name) {
    const known = this.find(topic, name);
    if (known) return known;
    const track = new Track(topic, name);
    this.tracks.set(`${topic} ${name}`, track);
    if (topic === "machine") this.machines.push(track);
    return track;
  }

  /** @param {Topic} topic */
  tracksOf(topic) {
    return [...this.tracks.values()].filter((track) => track.topic === topic);
  }

  /** @param {number} tick */
  existsAt(tick) {
    return this.life.ticks.length === 0 || this.life.at(tick) === 1;
  }

  /** The ticks on which it was made and destroyed. A scene may make it again. */
  get lives() {
    const { ticks, values } = this.life;
    if (ticks.length === 0) return [[0, Infinity]];
    return ticks.flatMap((tick, place) => (values[place] ? [[tick, ticks[place + 1] ?? Infinity]] : []));
  }

  /**
   * The machine that changes most, which says most about it. Its talks count only if it has no machine of its own.
   * @returns {Track | undefined}
   */
  get mainMachine() {
    const talk = this.find("machine", "(talk)");
    let main;
    for (const track of this.machines) {
      if (track !== talk && (!main || track.ticks.length > main.ticks.length)) main = track;
    }
    return main ?? talk;
  }
}

export class Run {
  /** @type {Map<string, Entity>} */
  named = new Map();
  /** @type {Entity[]} */
  entities = [];
  /** @type {TraceEvent[]} */
  events = [];
  last = 0;

  /** @param {RunData} data */
  constructor({ label, recording, scenario, verdict }) {
    this.label = label;
    this.scenario = scenario;
    this.verdict = verdict;
    this.first = recording.first;
    this.sampling = recording.sampling;
    this.losses = [...recording.losses, ...(scenario?.losses ?? [])];
    this.#take(recording, "add");
  }

  get world() {
    return this.entities[0];
  }

  /**
   * Adds a recording of a later moment.
   * @param {Recording} recording
   * @param {boolean} isComplete Whether what it lacks has been destroyed.
   */
  extend(recording, isComplete) {
    this.#take(recording, "update");
    if (!isComplete) return;
    const present = new Set(recording.entities.map((entity) => entity.name));
    for (const entity of this.entities) if (!present.has(entity.name)) entity.life.update(recording.last, 0);
  }

  /**
   * @param {Recording} recording
   * @param {"add" | "update"} how
   */
  #take({ last, channels, entities, events }, how) {
    this.last = last;
    for (const { name, prefab, tracks } of entities) {
      const entity = this.named.get(name) ?? new Entity(name, prefab);
      if (!this.named.has(name)) this.entities.push(entity);
      this.named.set(name, entity);
      for (const [channel, ticksBetween, values] of tracks) {
        const track = entity.track(channels[channel].topic, channels[channel].name);
        let tick = 0;
        ticksBetween.forEach((ticks, place) => track[how]((tick += ticks), values[place]));
      }
    }
    for (const [tick, line, place, id, cause] of events) {
      const [subject, kind = ""] = line.split(" ", 2);
      this.events.push({
        tick,
        line,
        subject,
        kind,
        detail: line.slice(subject.length + kind.length + 2),
        place,
        id,
        cause,
      });
    }
  }

  /** @param {number} id */
  eventWithId(id) {
    const event = this.events[countWhile(this.events, (other) => other.id < id)];
    return event?.id === id ? event : undefined;
  }

  /**
   * Between samples it is taken to move in a straight line.
   * @param {Entity} entity
   * @param {number} tick
   * @returns {number[] | undefined}
   */
  positionAt(entity, tick) {
    const { ticks, values } = entity.position;
    const place = entity.position.placeAt(tick);
    const [from, to] = [values[place], values[place + 1]];
    if (!from || !entity.existsAt(tick)) return undefined;
    const { stride, radius, focus } = this.sampling;
    if (!to || stride === 1 || Math.abs(tick - focus) <= radius) return from;
    const start = Math.max(ticks[place], ticks[place + 1] - stride);
    const share = Math.max(0, (tick - start) / (ticks[place + 1] - start));
    return [0, 1, 2].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
  }
}

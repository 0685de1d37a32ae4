// What lib/view writes into the page. A place in the sources is `FILE:LINE:COLUMN`, the file by its number from 1.

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {number} focus The tick to open on.
 * @property {RunData[]} runs Of two, the first is the old or expected one.
 * @property {Comparison | null} comparison
 */

/**
 * What a server says of a simulation. The live page has no data of its own.
 * @typedef {object} Moment
 * @property {string} title
 * @property {Recording} recording
 * @property {Scenario | null} scenario Only the first has it.
 * @property {{replies: {id: string, text: string, enabled: boolean}[]} | null} dialogue
 * @property {object} state
 * @property {number} state.id
 * @property {number} state.tick
 * @property {number} state.speed
 * @property {number} state.last_event
 * @property {"running" | "ended" | "faulted"} state.status
 * @property {{message: string} | null} state.fault
 * @property {{message: string}[]} state.failures
 */

/**
 * @typedef {object} RunData
 * @property {string} label
 * @property {Recording} recording
 * @property {Scenario} [scenario] A bare trace has none.
 * @property {Verdict} [verdict]
 */

/**
 * @typedef {object} Recording
 * @property {number} first
 * @property {number} last
 * @property {{topic: Topic, name: string}[]} channels
 * @property {{name: string, prefab: string, tracks: TrackData[]}[]} entities The first is the world.
 * @property {{stride: number, radius: number, focus: number}} sampling Which ticks have positions.
 * @property {[tick: number, line: string, place: string, id: number, cause: number][]} events
 * @property {string[]} losses
 */

/** @typedef {"alive" | "position" | "colliders" | "machine" | "value" | "watch" | "draw"} Topic */
/** @typedef {[channel: number, ticksBetween: number[], values: unknown[]]} TrackData */
/** @typedef {[radiusOrBox: number | number[], isSensor: boolean]} Collider */
/** @typedef {[mesh: number, material: string, matrixByColumns: number[]]} DrawItem */

/**
 * @typedef {object} Scenario
 * @property {string} description
 * @property {number} rate
 * @property {string[]} keys
 * @property {{path: string, text: string}[]} sources
 * @property {Record<string, string>} replies Their first lines, by `DIALOGUE.NODE REPLY`.
 * @property {string[][]} grids Rows, with `#` for a solid cell.
 * @property {{points: number[], corners: number[]}[]} meshes Both in threes.
 * @property {Diagram[]} diagrams
 * @property {string[]} losses
 */

/**
 * @typedef {object} Diagram
 * @property {"machine" | "scenes" | "dialogue"} kind
 * @property {string} name
 * @property {string} title
 * @property {[name: string, parent: number][]} nodes
 * @property {string} svg
 */

/**
 * @typedef {object} Verdict
 * @property {"passed" | "failed" | "stopped"} status
 * @property {string} seed
 * @property {string} test
 * @property {string} command
 * @property {string} metrics
 * @property {{tick: number, message: string, place: string}[]} problems The earliest first.
 */

/**
 * @typedef {object} Comparison
 * @property {number | null} tick Where the traces part.
 * @property {{agreed: number, isCut: boolean, lines: [tick: number, line: string][]}[]} sides The events around there.
 */

export {};

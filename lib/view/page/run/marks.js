// How a state is told from the others: by a colour and, for those who cannot rely on that, by a shape.
import { colourAt, themed } from "#theme.js";

/** @import { Run, Track } from "#run/run.js" */

/** @param {number} corners */
const polygon = (corners, turn = 0, size = 1) =>
  Array.from({ length: corners }, (_, corner) => {
    const angle = ((corner + turn) / corners) * 2 * Math.PI;
    return [size * Math.sin(angle), -size * Math.cos(angle)];
  });

const shapes = [polygon(14), polygon(4, 0.5, 1.2), polygon(3, 0, 1.35), polygon(4, 0, 1.25), polygon(3, 0.5, 1.35)];

/** @type {Map<string, number>} */
const numbers = new Map();

/**
 * @param {Track} track
 * @param {string} state
 */
export function markNumber(track, state) {
  const key = `${track.name} ${state}`;
  const number = numbers.get(key) ?? numbers.size;
  numbers.set(key, number);
  return number;
}

/** The mark of what has no state to speak of. */
export const plain = -1;

/** @param {number} mark */
export const colourOf = (mark) => (mark === plain ? themed("wall") : colourAt(mark));
/** @param {number} mark */
export const shapeOf = (mark) => shapes[Math.max(mark, 0) % shapes.length];

/**
 * Numbers the states machine by machine, so that those of one differ for as long as the colours last.
 * @param {Run[]} runs
 */
export function dealMarks(runs) {
  const tracks = runs.flatMap((run) => run.entities.flatMap((entity) => entity.machines));
  tracks.sort((a, b) => b.ticks.length - a.ticks.length);
  for (const alike of Map.groupBy(tracks, (track) => track.name).values()) {
    for (const track of alike) for (const state of new Set(track.values)) if (state) markNumber(track, state);
  }
}

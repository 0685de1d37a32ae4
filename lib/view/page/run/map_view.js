// Which part of the world the map shows, and from which side.
import { rangeOf } from "#numbers.js";

/** @import { Run } from "#run/run.js" */

export const planes = [
  { name: "Top", across: 0, down: 2, sign: 1 },
  { name: "Front", across: 0, down: 1, sign: -1 },
  { name: "Side", across: 2, down: 1, sign: -1 },
];

const border = 26; // pixels
const leastSize = 4; // world units

/**
 * The range of each axis. What is spawned, such as a shot that flies off, counts only where it first appears.
 * @param {Run[]} runs
 */
export function boundsOf(runs) {
  const points = runs.flatMap((run) => [
    ...(run.scenario?.grids ?? []).flatMap((rows) =>
      rows.length === 0
        ? []
        : [
            [-0.5, 0, -0.5],
            [rows[0].length - 0.5, 0, rows.length - 0.5],
          ],
    ),
    ...run.entities.flatMap(({ name, position }) =>
      position.values.slice(0, name.includes("#") && position.ticks[0] > run.first ? 1 : undefined).filter(Boolean),
    ),
  ]);
  return [0, 1, 2].map((axis) => (points.length > 0 ? rangeOf(points.map((point) => point[axis])) : [0, 0]));
}

export class MapView {
  plane = planes[0];
  /** The pixels in a unit of the world, and the pixel of its origin. */
  scale = 1;
  left = 0;
  top = 0;
  isFitted = true;

  /**
   * @param {number[][]} bounds
   * @param {number} width
   * @param {number} height
   */
  fit(bounds, width, height) {
    const [across, down] = [bounds[this.plane.across], bounds[this.plane.down]];
    /** @type {(pixels: number, range: number[]) => number} */
    const scaleFor = (pixels, [low, high]) => Math.max(1, pixels - 2 * border) / Math.max(leastSize, high - low);
    this.scale = Math.min(scaleFor(width, across), scaleFor(height, down));
    this.left = width / 2 - (this.scale * (across[0] + across[1])) / 2;
    this.top = height / 2 - (this.scale * this.plane.sign * (down[0] + down[1])) / 2;
  }

  /**
   * @param {number[]} point
   * @returns {[number, number]}
   */
  pixelOf(point) {
    const { across, down, sign } = this.plane;
    return [this.left + this.scale * point[across], this.top + this.scale * sign * point[down]];
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.left += right;
    this.top += down;
    this.isFitted = false;
  }

  /**
   * Around a pixel.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    this.scale *= factor;
    this.pan((this.left - x) * (factor - 1), (this.top - y) * (factor - 1));
  }
}

/**
 * To so many digits, or to the unit if that is finer.
 * @param {number | null} value
 */
export function brief(value, digits = 5) {
  if (value === null || !Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  return String(size >= 10 ** digits && size < 1e12 ? Math.round(value) : Number(value.toPrecision(digits)));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * The least and the greatest; with no values, infinities the wrong way round.
 * @param {Iterable<number>} values
 * @returns {[number, number]}
 */
export function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

/**
 * The least of 1, 2 or 5 times a power of ten that is this much or more.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * Round numbers for an axis.
 * @param {number} low
 * @param {number} high
 * @param {number} leastStep
 */
export function marksBetween(low, high, leastStep) {
  const step = roundStep(leastStep);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: clamp(count || 0, 0, 1000) }, (_, place) => (first + place) * step);
}

/**
 * How many of the first items pass a test that, once failed, fails for all the rest.
 * @template Item
 * @param {ArrayLike<Item>} items
 * @param {(item: Item) => boolean} passes
 */
export function countWhile(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

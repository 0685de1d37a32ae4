import { themed } from "#theme.js";

/**
 * Clears a canvas, sharp at its present size. The pen draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const pixels = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${themed("sans")}`;
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/**
 * Cuts the text short to fit, or draws nothing if little of it would be left.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
export function fillFitted(pen, text, x, y, room) {
  const width = pen.measureText(text).width;
  const letters = Math.floor((text.length * room) / width) - 2;
  if (width <= room) pen.fillText(text, x, y);
  else if (letters >= 2) pen.fillText(`${text.slice(0, letters)}…`, x, y, room);
}

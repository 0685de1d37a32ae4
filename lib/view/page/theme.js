import { byId } from "#dom.js";

/** Okabe and Ito's colours, which the colour-blind can tell apart, and two more. Dark text is legible on each. */
const palette = ["#56b4e9", "#e69f00", "#2fbf94", "#cc79a7", "#f0e442", "#8c8cf0", "#f07840", "#b5d8cc", "#c9a878"];
export const inkOnPalette = "#10151d";

/** @param {number} place */
export const colourAt = (place) => palette[place % palette.length];

/** @type {Map<string, string>} */
const known = new Map();

/**
 * A variable of theme.css, for drawing on a canvas.
 * @param {string} name
 */
export function themed(name) {
  const value = known.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  known.set(name, value);
  return value;
}

/**
 * Follows the system's theme until the reader picks one.
 * @param {() => void} onChange
 */
export function startTheme(onChange = () => {}) {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  const set = (dark) => {
    document.documentElement.classList.toggle("dark", dark);
    button.textContent = dark ? "Light" : "Dark";
    known.clear();
    onChange();
  };
  system.onchange = () => set(system.matches);
  button.onclick = () => set(!document.documentElement.classList.contains("dark"));
  set(system.matches);
}

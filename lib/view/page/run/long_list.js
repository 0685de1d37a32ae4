// A list that makes elements only for the rows in sight.
import { make } from "#dom.js";

const rowHeight = 22; // as in run.css

export class LongList {
  #count = 0;
  #content = make("div");

  /**
   * @param {HTMLElement} scroller
   * @param {(place: number) => HTMLElement} makeRow
   */
  constructor(scroller, makeRow) {
    this.scroller = scroller;
    this.makeRow = makeRow;
    scroller.append(this.#content);
    scroller.onscroll = () => this.paint();
  }

  /** @param {number} count */
  resize(count) {
    this.#count = count;
    this.#content.style.height = `${count * rowHeight}px`;
  }

  /**
   * Scrolls only if the row is at the edge or out of sight.
   * @param {number} place
   */
  reveal(place) {
    const { scrollTop, clientHeight } = this.scroller;
    const top = place * rowHeight;
    if (top < scrollTop + rowHeight || top > scrollTop + clientHeight - 3 * rowHeight) {
      this.scroller.scrollTop = top - Math.round(clientHeight / 2 / rowHeight - 1) * rowHeight;
    }
  }

  paint() {
    const { scrollTop, clientHeight } = this.scroller;
    const end = Math.min(this.#count, Math.ceil((scrollTop + clientHeight) / rowHeight));
    const rows = [];
    for (let place = Math.max(0, Math.floor(scrollTop / rowHeight)); place < end; place++) {
      const row = this.makeRow(place);
      row.classList.add("row");
      row.style.top = `${place * rowHeight}px`;
      rows.push(row);
    }
    this.#content.replaceChildren(...rows);
  }
}

/**
 * A right-aligned number, in a column as wide as the greatest.
 * @param {number} number
 * @param {number} greatest
 */
export const numberCell = (number, greatest) =>
  make("span", { className: "number" }, String(number).padStart(String(greatest).length));

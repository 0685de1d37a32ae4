import { brief, marksBetween } from "#numbers.js";
import { freshPen } from "#run/canvas.js";
import { planes } from "#run/map_view.js";
import { colourOf, markNumber, plain, shapeOf } from "#run/marks.js";
import { themed } from "#theme.js";

/** @import { Collider } from "#run/data.js" */
/** @import { MapView } from "#run/map_view.js" */
/** @import { Entity, Run } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */
/** @typedef {{entity: Entity, x: number, y: number, state: string, mark: number}} Figure */

const trailSeconds = 4;
const trailPoints = 40;
const crowd = 150; // of more, only the selected one has a trail
const mostLabels = 60;

/**
 * @param {Run} run
 * @param {number} tick
 * @param {MapView} view
 * @returns {Figure[]}
 */
export function figuresOf(run, tick, view) {
  return run.entities.flatMap((entity) => {
    const position = run.positionAt(entity, tick);
    if (!position) return [];
    const machine = entity.mainMachine;
    const state = machine?.at(tick) ?? "";
    const [x, y] = view.pixelOf(position);
    return [{ entity, x, y, state, mark: machine && state ? markNumber(machine, state) : plain }];
  });
}

export class MapPainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Session} session
   * @param {MapView} view
   * @param {Figure[]} figures
   */
  constructor(canvas, session, view, figures) {
    const { pen, width, height } = freshPen(canvas);
    this.pen = pen;
    this.width = width;
    this.height = height;
    this.session = session;
    this.view = view;
    this.figures = figures.filter(({ x, y }) => Math.abs(x) < 1e6 && Math.abs(y) < 1e6);
    this.selected = this.figures.filter((figure) => figure.entity === session.entity);
    this.size = figures.length > crowd ? 3 : 6.5;
  }

  paintGround() {
    const { pen, view, width, height } = this;
    pen.fillStyle = themed("wall");
    const [firstColumn, firstRow] = [view.left, view.top].map((origin) =>
      Math.max(0, Math.floor(-origin / view.scale)),
    );
    for (const rows of view.plane === planes[0] ? (this.session.run.scenario?.grids ?? []) : []) {
      rows.slice(firstRow, firstRow + height / view.scale + 3).forEach((row, z) => {
        for (const wall of row.slice(firstColumn, firstColumn + width / view.scale + 3).matchAll(/#+/g)) {
          const [x, y] = view.pixelOf([firstColumn + wall.index - 0.5, 0, firstRow + z - 0.5]);
          pen.fillRect(x, y, wall[0].length * view.scale, view.scale + 0.5);
        }
      });
    }
    pen.globalAlpha = 0.45;
    pen.fillStyle = themed("rule");
    const [across, down] = [
      [view.left, width],
      [view.top, height],
    ].map(([origin, size]) => marksBetween(-origin / view.scale, (size - origin) / view.scale, 50 / view.scale));
    for (const x of across) pen.fillRect(Math.round(view.left + x * view.scale), 0, 1, height);
    for (const y of down) pen.fillRect(0, Math.round(view.top + y * view.scale), width, 1);
    pen.globalAlpha = 1;
    pen.fillStyle = themed("faint");
    for (const x of across) pen.fillText(brief(x), view.left + x * view.scale + 4, 9);
    for (const y of down) {
      const pixel = view.top + y * view.scale;
      if (pixel > 24) pen.fillText(brief(y * view.plane.sign), 4, pixel - 7);
    }
  }

  paintTrails() {
    const { pen, view, session } = this;
    const step = Math.ceil((trailSeconds * (session.rate ?? 0)) / trailPoints);
    pen.lineWidth = 2;
    pen.globalAlpha = 0.55;
    for (const { entity, mark, x, y } of this.figures.length > crowd ? this.selected : this.figures) {
      pen.beginPath();
      pen.moveTo(x, y);
      // On fixed ticks, so that a trail does not shimmer as the tick moves.
      for (let back = 0; back < trailPoints; back++) {
        const position = session.run.positionAt(entity, (Math.floor(session.tick / step) - back) * step);
        if (!position) break;
        pen.lineTo(...view.pixelOf(position));
      }
      pen.strokeStyle = mark === plain ? themed("faint") : colourOf(mark);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /** A sensor's outline is dashed. */
  paintColliders() {
    const { pen, view } = this;
    const outlines = [new Path2D(), new Path2D()];
    for (const { entity, x, y } of this.figures) {
      for (const [size, isSensor] of /** @type {Collider[]} */ (entity.colliders.at(this.session.tick) ?? [])) {
        const outline = outlines[Number(isSensor)];
        if (typeof size === "number") {
          const radius = Math.abs(size) * view.scale;
          outline.moveTo(x + radius, y);
          outline.arc(x, y, radius, 0, 2 * Math.PI);
        } else {
          const [width, height] = [size[view.plane.across] * view.scale, size[view.plane.down] * view.scale];
          outline.rect(x - width / 2, y - height / 2, width, height);
        }
      }
    }
    pen.lineWidth = 1;
    pen.strokeStyle = themed("faint");
    pen.stroke(outlines[0]);
    pen.setLineDash([4, 3]);
    pen.stroke(outlines[1]);
    pen.setLineDash([]);
  }

  /**
   * @param {Figure[]} figures
   * @param {number} size
   */
  #outline(figures, size) {
    const { pen } = this;
    pen.beginPath();
    for (const { x, y, mark } of figures) {
      const shape = shapeOf(mark);
      const [lastX, lastY] = shape[shape.length - 1];
      pen.moveTo(x + lastX * size, y + lastY * size);
      for (const [right, down] of shape) pen.lineTo(x + right * size, y + down * size);
    }
  }

  /** @param {Figure[]} others Of the run that this one is compared with. */
  paintFigures(others) {
    const { pen, size } = this;
    pen.lineWidth = 1;
    pen.strokeStyle = themed("bad");
    this.#outline(others, size + 2);
    pen.stroke();
    pen.strokeStyle = themed("ink");
    const alike = Map.groupBy(this.figures, (figure) => figure.mark);
    for (const [mark, figures] of [...alike].sort(([a], [b]) => a - b)) {
      this.#outline(figures, mark === plain ? size * 0.65 : size);
      pen.fillStyle = colourOf(mark);
      pen.fill();
      if (this.figures.length <= crowd) pen.stroke();
    }
    pen.lineWidth = 2;
    pen.strokeStyle = themed("accent");
    for (const { x, y } of this.selected) {
      pen.beginPath();
      pen.arc(x, y, size + 6, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /** Those with a state come first, and a label that would cover one of them or another label is left out. */
  paintLabels() {
    const { pen, figures } = this;
    const others =
      figures.length > mostLabels ? [] : figures.toSorted((a, b) => Math.sign(b.mark + 1) - Math.sign(a.mark + 1));
    /** @type {{left: number, right: number, y: number}[]} */
    const taken = others.filter(({ state }) => state).map(({ x, y }) => ({ left: x - 8, right: x + 8, y }));
    pen.lineWidth = 3;
    pen.strokeStyle = themed("paper");
    for (const figure of new Set([...this.selected, ...others])) {
      const text = figure.state ? `${figure.entity.name} · ${figure.state}` : figure.entity.name;
      const width = pen.measureText(text).width;
      const left = Math.max(2, Math.min(figure.x - width / 2, this.width - width - 2));
      /** @param {number} y */
      const isFree = (y) =>
        taken.every((box) => Math.abs(box.y - y) > 12 || box.left > left + width || box.right < left);
      const y = [-1, 1].map((side) => figure.y + side * (this.size + 13)).find(isFree);
      if (y === undefined || figure.x < 0 || figure.x > this.width) continue;
      taken.push({ left: left - 4, right: left + width + 4, y });
      pen.fillStyle = themed(figure.state ? "ink" : "muted");
      pen.strokeText(text, left, y);
      pen.fillText(text, left, y);
    }
  }
}

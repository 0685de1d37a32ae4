// The map's controls and legend.
import { byId, fillSelect, make, makeSvg } from "#dom.js";
import { MapPainter, figuresOf } from "#run/map_painter.js";
import { MapView, boundsOf, planes } from "#run/map_view.js";
import { colourOf, plain, shapeOf } from "#run/marks.js";

/** @import { Figure } from "#run/map_painter.js" */
/** @import { Session } from "#run/session.js" */

const reach = 16; // pixels within which a click selects

/**
 * @param {Figure[]} figures
 * @param {string | undefined} otherLabel
 */
function paintLegend(figures, otherLabel) {
  /** @type {(mark: number, style: string, text: string) => HTMLElement} */
  const item = (mark, style, text) => {
    const shape = makeSvg("polygon", { points: shapeOf(mark).join(" "), style });
    return make("li", {}, makeSvg("svg", { viewBox: "-1.4 -1.4 2.8 2.8" }, shape), text);
  };
  const items = [...Map.groupBy(figures, (figure) => figure.mark)]
    .sort(([a], [b]) => a - b)
    .map(([mark, alike]) => item(mark, `fill: ${colourOf(mark)}`, `${alike[0].state || "no state"} ${alike.length}`));
  if (otherLabel) items.push(item(plain, "fill: none; stroke: var(--bad); stroke-width: .25", `in ${otherLabel}`));
  byId("legend").replaceChildren(...items);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MapView} view
 * @param {Session} session
 */
function startPointer(canvas, view, session) {
  let travel = 0;
  canvas.onpointerdown = (pointer) => {
    travel = 0;
    canvas.setPointerCapture(pointer.pointerId);
  };
  canvas.onpointermove = (pointer) => {
    if (!canvas.hasPointerCapture(pointer.pointerId)) return;
    travel += Math.hypot(pointer.movementX, pointer.movementY);
    view.pan(pointer.movementX, pointer.movementY);
    session.change();
  };
  canvas.onclick = ({ offsetX, offsetY }) => {
    /** @param {Figure} figure */
    const distance = ({ x, y }) => Math.hypot(x - offsetX, y - offsetY);
    const near = figuresOf(session.run, session.tick, view).filter((figure) => distance(figure) < reach);
    const [nearest] = near.sort((a, b) => distance(a) - distance(b) || b.mark - a.mark);
    if (nearest && travel < 4) session.change({ entityName: nearest.entity.name });
  };
  canvas.onwheel = (wheel) => {
    wheel.preventDefault();
    view.zoom(wheel.deltaY < 0 ? 1.15 : 1 / 1.15, wheel.offsetX, wheel.offsetY);
    session.change();
  };
}

/** @param {Session} session */
export function startMap(session) {
  const canvas = byId("map-canvas", HTMLCanvasElement);
  const [trails, colliders] = [byId("trails", HTMLInputElement), byId("colliders", HTMLInputElement)];
  const plane = byId("plane", HTMLSelectElement);
  const view = new MapView();
  let bounds = boundsOf(session.runs);
  const [, varyInY, varyInZ] = bounds.map(([low, high]) => high > low);
  fillSelect(
    plane,
    planes.map(({ name }) => name),
  );
  plane.selectedIndex = varyInY && !varyInZ ? 1 : 0;

  trails.onchange = colliders.onchange = () => session.change();
  plane.onchange = byId("map-fit").onclick = () => {
    view.isFitted = true;
    session.change();
  };
  for (const [id, factor] of Object.entries({ "map-in": 1.5, "map-out": 1 / 1.5 })) {
    byId(id).onclick = () => {
      view.zoom(factor, canvas.clientWidth / 2, canvas.clientHeight / 2);
      session.change();
    };
  }
  startPointer(canvas, view, session);

  const settings = () => [
    trails.checked,
    colliders.checked,
    plane.value,
    view.isFitted || [view.left, view.top, view.scale].join(),
  ];
  let version = session.version;
  session.paintWhen(
    () => [session.run, session.tick, session.entity, session.version, session.looks, ...settings()],
    () => {
      if (byId("map").hidden) return;
      if (version !== session.version && view.isFitted) [bounds, version] = [boundsOf(session.runs), session.version];
      view.plane = planes[plane.selectedIndex];
      if (view.isFitted) view.fit(bounds, canvas.clientWidth, canvas.clientHeight);
      const figures = figuresOf(session.run, session.tick, view);
      const others = session.otherRun ? figuresOf(session.otherRun, session.tick, view) : [];
      const painter = new MapPainter(canvas, session, view, figures);
      painter.paintGround();
      if (colliders.checked) painter.paintColliders();
      if (trails.checked) painter.paintTrails();
      painter.paintFigures(others);
      painter.paintLabels();
      paintLegend(figures, others.length > 0 ? session.otherRun?.label : undefined);
    },
  );
}

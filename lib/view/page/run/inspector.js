// The selected entity's states and values, each with a small plot if it changes.
import { byId, fillSelect, make } from "#dom.js";
import { brief } from "#numbers.js";
import { freshPen } from "#run/canvas.js";
import { Plot } from "#run/plot.js";

/** @import { Track } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */

const plotSize = { width: 92, height: 19 }; // as in run.css
const mostRows = 300;

/**
 * @param {unknown} value
 * @returns {string}
 */
function textOf(value) {
  if (Array.isArray(value)) return `(${value.map((part) => brief(part)).join(", ")})`;
  if (typeof value === "number") return brief(value);
  const vec = /^\((\S+), (\S+), (\S+)\)$/.exec(String(value))?.slice(1).map(Number);
  return vec?.every(Number.isFinite) ? textOf(vec) : String(value ?? "–");
}

/**
 * @param {Track} track
 * @param {Session} session
 */
function smallPlot(track, { first, last }) {
  if (track.topic !== "value" || track.ticks.length < 2 || !Plot.suits(track)) return "";
  const plot = new Plot(track);
  const canvas = make("canvas", { title: `From ${brief(plot.low)} to ${brief(plot.high)} over the run` });
  const { pen, width, height } = freshPen(canvas, plotSize.width, plotSize.height);
  plot.draw(pen, (tick) => (width * (tick - first)) / (last + 1 - first), last + 1, 2, height - 4);
  return canvas;
}

/** @param {Session} session */
export function startInspector(session) {
  const select = byId("entities", HTMLSelectElement);
  select.onchange = () => session.change({ entityName: session.run.entities[select.selectedIndex].name });
  /** @type {{track: Track, cell: HTMLElement}[]} */
  let rows = [];
  session.paintWhen(
    () => [session.run, session.run.entities.length],
    () =>
      fillSelect(
        select,
        session.run.entities.map((entity) => entity.name),
      ),
  );
  session.paintWhen(
    () => [session.entity, session.version, session.looks],
    () => {
      const { entity } = session;
      if (select.value !== String(session.run.entities.indexOf(entity)))
        select.selectedIndex = session.run.entities.indexOf(entity);
      const watches = entity.tracksOf("watch").filter((track) => !entity.find("value", track.name));
      const tracks = [...entity.machines, entity.position, ...watches, ...entity.tracksOf("value")];
      rows = tracks
        .filter((track) => (track.topic === "machine" ? track.values.some(Boolean) : track.ticks.length > 0))
        .sort((a, b) => Number(b.ticks.length > 1) - Number(a.ticks.length > 1))
        .slice(0, mostRows)
        .map((track) => ({ track, cell: make("td") }));
      byId("values").replaceChildren(
        ...rows.map(({ track, cell }) =>
          make("tr", {}, make("th", { scope: "row" }, track.name), cell, make("td", {}, smallPlot(track, session))),
        ),
      );
    },
  );
  session.paintWhen(
    () => [rows, session.tick],
    () => {
      const { entity, tick } = session;
      for (const { track, cell } of rows) {
        cell.title = String(track.at(tick) ?? "");
        cell.textContent = textOf(track.at(tick));
      }
      const absence = entity.existsAt(tick) ? "" : tick < entity.life.ticks[0] ? "not made yet" : "destroyed";
      byId("entity-facts").textContent = [entity.prefab, absence].filter(Boolean).join(" · ");
    },
  );
}

import { byId, pageData } from "#dom.js";
import { startInspector } from "#run/inspector.js";
import { startMachine } from "#run/machine.js";
import { dealMarks } from "#run/marks.js";
import { startMasthead } from "#run/masthead.js";
import { Session } from "#run/session.js";
import { startSource } from "#run/source.js";
import { startStage } from "#run/stage.js";
import { startTimeline } from "#run/timeline.js";
import { startTrace } from "#run/trace.js";
import { startTransport } from "#run/transport.js";
import { startTheme } from "#theme.js";

/** @import { PageData } from "#run/data.js" */
/** @import { Entity } from "#run/run.js" */

/**
 * The entity that a problem or the divergence names first, or else the one whose state changes most.
 * @param {Session} session
 */
function leadingEntity({ run, comparison }) {
  const diverging = comparison?.sides
    .map(({ lines, agreed }) => lines[agreed])
    .filter(Boolean)
    .sort(([a], [b]) => a - b);
  const words = `${run.verdict?.problems[0]?.message ?? ""} ${diverging?.[0]?.[1] ?? ""}`.split(/[\s.,:()`]+/);
  const named = words.find((word) => word !== "world" && run.named.has(word));
  /** @param {Entity} entity */
  const changes = (entity) => entity.mainMachine?.ticks.length ?? Number(entity.position.ticks.length > 1);
  return named ?? run.entities.reduce((most, entity) => (changes(entity) > changes(most) ? entity : most)).name;
}

/** @type {PageData} */
const data = pageData();
const session = new Session(data);
byId("title").textContent = data.title;
dealMarks(session.runs);
session.seek(data.focus);
session.change({ entityName: leadingEntity(session), place: session.run.verdict?.problems[0]?.place ?? "" });

startTheme(() => session.restyle());
for (const start of [
  startMasthead,
  startTransport,
  startStage,
  startTimeline,
  startMachine,
  startInspector,
  startTrace,
  startSource,
]) {
  start(session);
}
const sizes = new ResizeObserver(() => session.restyle());
for (const body of document.querySelectorAll(".body")) sizes.observe(body);
session.paint();
performance.mark("painted");

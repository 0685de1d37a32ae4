import { byId, pageData } from "#dom.js";
import { startInspector } from "#run/inspector.js";
import { startLive } from "#run/live.js";
import { startMachine } from "#run/machine.js";
import { dealMarks } from "#run/marks.js";
import { startMasthead } from "#run/masthead.js";
import { join } from "#run/server.js";
import { Session } from "#run/session.js";
import { startSource } from "#run/source.js";
import { startStage } from "#run/stage.js";
import { startTimeline } from "#run/timeline.js";
import { startTrace } from "#run/trace.js";
import { startTransport } from "#run/transport.js";
import { startTheme } from "#theme.js";

/** @import { Moment, PageData } from "#run/data.js" */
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
  const changes = (entity) =>
    entity.mainMachine?.values.filter(Boolean).length ?? Number(entity.position.ticks.length > 1);
  // A thinned trace has the events of the first few.
  const candidates = run.losses.length > 0 ? run.entities.slice(0, 9) : run.entities;
  return named ?? candidates.reduce((most, entity) => (changes(entity) > changes(most) ? entity : most)).name;
}

/**
 * @param {Moment} moment
 * @returns {PageData}
 */
function dataOf({ title, recording, scenario }) {
  const run = { label: title, recording, scenario: scenario ?? undefined };
  return { title, focus: recording.last, runs: [run], comparison: null };
}

let onRestyle = () => {};
startTheme(() => onRestyle());
/** @type {PageData | null} */
const embedded = pageData();
const moment = embedded ? undefined : await join();
const data = embedded ?? dataOf(/** @type {Moment} */ (moment));
const session = new Session(data);
byId("title").textContent = data.title;
dealMarks(session.runs);
session.seek(data.focus);
session.change({ entityName: leadingEntity(session), place: session.run.verdict?.problems[0]?.place ?? "" });

onRestyle = () => session.restyle();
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
if (moment) startLive(session, moment);
const sizes = new ResizeObserver(() => session.restyle());
for (const body of document.querySelectorAll(".body")) sizes.observe(body);
session.paint();
performance.mark("painted");

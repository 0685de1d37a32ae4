// The verdict, the problems, and what was left out.
import { byId, make } from "#dom.js";
import { counted } from "#numbers.js";

/** @import { Session } from "#run/session.js" */

const chips = { passed: ["good", "✓ Passed"], failed: ["bad", "✗ Failed"], stopped: ["bad", "✗ Stopped on an error"] };

/** @param {Session} session */
function paintVerdict(session) {
  const { verdict, scenario, entities, last } = session.run;
  const compared = session.comparison?.tick === null ? ["good", "✓ Same"] : ["bad", "✗ Different"];
  const isDiff = session.comparison && (!verdict || verdict.status === "passed");
  const [look, words] = isDiff ? compared : verdict ? chips[verdict.status] : [];
  if (words) Object.assign(byId("status"), { className: `chip ${look}`, textContent: words });
  byId("facts").textContent = [
    verdict?.test && `test ${verdict.test}`,
    verdict && `seed ${verdict.seed}`,
    counted(last, "tick") + (scenario ? ` at ${scenario.rate} Hz` : ""),
    `${(entities.length - 1).toLocaleString("en")} ${entities.length === 2 ? "entity" : "entities"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Session} session */
function paintNotes(session) {
  const { verdict, scenario, losses } = session.run;
  byId("problems").replaceChildren(
    ...(verdict?.problems ?? []).map(({ tick, message, place }) => {
      const onclick = () => session.change({ tick, place });
      return make("li", {}, make("button", { onclick }, make("b", {}, `Tick ${tick}`), message));
    }),
  );
  byId("losses").hidden = losses.length === 0;
  byId("losses").replaceChildren(make("b", {}, "Thinned to fit. "), losses.join(" "));
  const sections = { Scenario: scenario?.description, Metrics: verdict?.metrics, "Run it again": verdict?.command };
  byId("about-run").replaceChildren(
    ...Object.entries(sections).flatMap(([name, text]) => (text ? [make("h2", {}, name), make("pre", {}, text)] : [])),
  );
}

/** @param {Session} session */
export function startMasthead(session) {
  byId("open-about").onclick = () => byId("about", HTMLDialogElement).showModal();
  const buttons = session.runs.map((run, side) => {
    const onclick = () => session.change({ run, event: undefined, place: "" });
    return make("button", { onclick, title: run.label }, `${"AB"[side]}: ${run.label.replace(/.*\//, "")}`);
  });
  if (buttons.length > 1) byId("sides").append(...buttons);
  session.paintWhen(
    () => [session.run, session.version],
    () => paintVerdict(session),
  );
  session.paintWhen(
    () => [session.run],
    () => {
      paintNotes(session);
      buttons.forEach((button, side) => (button.ariaPressed = String(session.runs[side] === session.run)));
    },
  );
}

// The tabs of the largest panel. Only those with something to show are offered.
import { byId, make } from "#dom.js";
import { startCamera } from "#run/camera.js";
import { startDifference } from "#run/difference.js";
import { startMap } from "#run/map.js";
import { startTalk } from "#run/talk.js";

/** @import { Session } from "#run/session.js" */

/** @param {Session} session */
export function startStage(session) {
  const entities = () => session.runs.flatMap((run) => run.entities);
  const talks = () => session.runs.some((run) => run.events.some((event) => event.kind === "talk"));
  const tabs = [
    { id: "difference", name: "Difference", applies: () => typeof session.comparison?.tick === "number" },
    { id: "map", name: "Map", applies: () => entities().some((entity) => entity.position.ticks.length > 0) },
    { id: "talk", name: "Conversation", applies: talks },
    { id: "camera", name: "Camera", applies: () => entities().some((entity) => entity.find("draw", "aspect")) },
  ].map((tab) => ({ ...tab, button: make("button", { id: `${tab.id}-tab`, role: "tab" }, tab.name) }));

  let wanted = "";
  for (const { id, button } of tabs) {
    byId("tabs").append(button);
    button.onclick = () => {
      wanted = id;
      session.restyle();
    };
  }
  session.paintWhen(
    () => [wanted, session.version],
    () => {
      const offered = tabs.filter((tab) => tab.applies());
      // A map on which nothing moves has the least to say.
      const moves = entities().some((entity) => entity.position.ticks.length > 1);
      const best = offered.find((tab) => tab.id !== "map" || moves) ?? offered[0];
      const shown = offered.find((tab) => tab.id === wanted) ?? best;
      for (const tab of tabs) {
        tab.button.hidden = !offered.includes(tab);
        tab.button.ariaSelected = String(tab === shown);
        byId(tab.id).hidden = tab !== shown;
      }
      byId("map-tools").hidden = byId("map").hidden;
      byId("stage").hidden = !shown;
    },
  );
  startDifference(session);
  startMap(session);
  startTalk(session);
  startCamera(session);
}

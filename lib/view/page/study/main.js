import { byId, make, pageData } from "#dom.js";
import { counted } from "#numbers.js";
import { Grid } from "#study/grid.js";
import { card, command, settingsText } from "#study/parts.js";
import { pointSection } from "#study/point.js";
import { answerSection, progressSection } from "#study/search.js";
import { startTheme } from "#theme.js";

/** @import { Study } from "#study/data.js" */

const statuses = {
  0: ["good", "✓ Passed"],
  1: ["bad", "✗ Failed"],
  3: ["bad", "✗ Stopped on an error"],
  4: ["", "? No verdict"],
};
const endings = {
  met: "the goals are met",
  outOfReach: "the goals are out of reach",
  outOfBudget: "the search ended without an answer",
};

/** @type {Study} */
const { title, status, seeds, points, incidents, search, loss } = pageData();
const runs = points.reduce((sum, point) => sum + point.runs, 0);

startTheme();
byId("title").textContent = title;
Object.assign(byId("status"), { className: `chip ${statuses[status][0]}`, textContent: statuses[status][1] });
byId("facts").textContent = search
  ? `tune · ${endings[search.ending]} · ${counted(search.runs, "run")} in ${counted(search.rounds.length, "round")}`
  : `sweep · ${counted(points.length, "point")} · seeds ${seeds} · ${counted(runs, "run")}`;
Object.assign(byId("losses"), { hidden: !loss, textContent: `Thinned to fit. ${loss}` });

if (incidents.length > 0) {
  const items = incidents.flatMap(({ runs, message, replay }) => [
    make("p", {}, message),
    command(`First of ${runs}`, replay),
  ]);
  byId("incidents").append(card("Runs with problems", "", ...items));
}
if (search) {
  byId("search").append(answerSection(search, points[0]));
  byId("point").append(
    ...pointSection(points[0], `The answer, on fresh seeds ${seeds}`),
    ...progressSection(search, points[0]),
  );
} else if (points.length > 1) {
  new Grid(points).paint();
} else {
  byId("point").append(...pointSection(points[0], settingsText(points[0].params) || "As written"));
}

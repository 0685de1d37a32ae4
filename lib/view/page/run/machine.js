// The diagram of the selected entity's machine, scene or talk, with what is active lit.
import { byId, fillSelect, make } from "#dom.js";
import { clamp, countWhile } from "#numbers.js";

/** @import { Diagram } from "#run/data.js" */
/** @import { Entity } from "#run/run.js" */
/** @import { Session } from "#run/session.js" */

const leastScale = 0.68; // below which labels cannot be read, so it scrolls

/**
 * @param {Diagram} diagram
 * @param {Session} session
 * @returns {string[]}
 */
function activeNames({ kind, name }, { run, entity, tick }) {
  /** @type {(owner: Entity, track: string) => string} */
  const valueOf = (owner, track) => (owner.existsAt(tick) && owner.find("machine", track)?.at(tick)) || "";
  if (kind === "scenes") return valueOf(run.world, "(scene)").split(",");
  if (kind === "machine") return (valueOf(entity, name) || valueOf(run.world, name)).split(",");
  const talks = run.entities.map((talker) => valueOf(talker, "(talk)"));
  return talks.filter((talk) => talk.startsWith(`${name}.`)).map((talk) => talk.slice(name.length + 1));
}

/**
 * The diagram that says most about the selected entity now, or -1.
 * @param {Session} session
 */
function fittingDiagram({ run, entity, tick }) {
  const diagrams = run.scenario?.diagrams ?? [];
  const talk = entity.find("machine", "(talk)");
  const latestTalk = talk?.values.slice(0, talk.placeAt(tick) + 1).findLast(Boolean) ?? talk?.values.find(Boolean);
  const own = entity.mainMachine;
  const spoken = entity.find("value", "Speaker.dialogue")?.at(tick);
  /** @type {((diagram: Diagram) => boolean)[]} */
  const tests = [
    ({ kind, name }) => kind === "dialogue" && Boolean(talk?.at(tick)?.startsWith(`${name}.`)),
    ({ kind, name }) => kind === "machine" && name === own?.name,
    ({ kind, name }) => kind === "dialogue" && (latestTalk?.startsWith(`${name}.`) ?? name === spoken),
    ({ kind }) => kind === "scenes" && entity === run.world,
  ];
  return tests.map((test) => diagrams.findIndex(test)).find((place) => place >= 0) ?? -1;
}

/**
 * The place of the transition that the entity last took in this machine.
 * @param {Diagram} diagram
 * @param {Session} session
 */
function latestTransition(diagram, { run, entity, tick }) {
  const changes = entity.find("machine", diagram.name);
  const since = changes?.ticks[changes.placeAt(tick)] ?? Infinity;
  const start = `${entity.name} state ${diagram.name} `;
  for (let at = countWhile(run.events, (event) => event.tick <= tick) - 1; run.events[at]?.tick >= since; at--) {
    if (run.events[at].line.startsWith(start)) return run.events[at].place;
  }
  return undefined;
}

/**
 * @param {HTMLElement} panel
 * @param {Diagram} diagram
 * @param {string[]} names
 */
function light(panel, { nodes }, names) {
  const active = new Set();
  for (const name of names.filter(Boolean)) {
    let node = nodes.findLastIndex(([own]) => own === name);
    for (; node > 0; node = nodes[node][1]) active.add(String(node));
  }
  for (const node of panel.querySelectorAll(".node"))
    node.classList.toggle("active", active.has(node.getAttribute("data-node")));
  const lit = panel.querySelector(".leaf.active")?.getBoundingClientRect();
  const frame = panel.getBoundingClientRect();
  if (!lit) return;
  if (lit.top < frame.top || lit.bottom > frame.bottom) panel.scrollTop += lit.top - frame.top - frame.height / 2;
  if (lit.left < frame.left || lit.right > frame.right) panel.scrollLeft += lit.left - frame.left - frame.width / 3;
}

/**
 * @param {HTMLElement} panel
 * @param {boolean} fullSize
 */
function fit(panel, fullSize) {
  const picture = panel.querySelector("svg");
  if (!picture) return;
  const { width, height } = picture.viewBox.baseVal;
  const scale = fullSize
    ? 1
    : clamp(Math.min((panel.offsetWidth - 20) / width, (panel.offsetHeight - 10) / height), leastScale, 1);
  Object.assign(picture.style, { width: `${width * scale}px`, height: `${height * scale}px` });
}

/** @param {Session} session */
export function startMachine(session) {
  const panel = byId("diagram");
  const select = byId("diagrams", HTMLSelectElement);
  const size = byId("diagram-size");
  /** @returns {Diagram | undefined} */
  const shown = () => session.run.scenario?.diagrams[select.selectedIndex];
  select.onchange = () => session.change();
  size.onclick = () => {
    size.ariaPressed = String(size.ariaPressed !== "true");
    session.restyle();
  };
  panel.onclick = ({ target }) => {
    const place = target instanceof Element && target.closest("[data-place]")?.getAttribute("data-place");
    if (place) session.change({ place });
  };

  session.paintWhen(
    () => [session.run],
    () => {
      fillSelect(select, session.run.scenario?.diagrams.map((diagram) => diagram.title) ?? []);
      byId("machine").hidden = select.length === 0;
    },
  );
  session.paintWhen(
    () => [session.entity, fittingDiagram(session)],
    () => {
      if (fittingDiagram(session) >= 0) select.selectedIndex = fittingDiagram(session);
    },
  );
  session.paintWhen(
    () => [shown()],
    () => {
      const svg = shown()?.svg;
      panel.replaceChildren(
        svg
          ? new DOMParser().parseFromString(svg, "image/svg+xml").documentElement
          : make("p", { className: "empty" }, "Too large to draw here. Try cbp-sim graph --format dot."),
      );
    },
  );
  session.paintWhen(
    () => [shown(), session.looks],
    () => fit(panel, size.ariaPressed === "true"),
  );
  const state = () => {
    const diagram = shown();
    return diagram && { diagram, names: activeNames(diagram, session), latest: latestTransition(diagram, session) };
  };
  session.paintWhen(
    () => {
      const now = state();
      return [now?.diagram, now?.names.join(), now?.latest, session.looks];
    },
    () => {
      const now = state();
      if (!now) return;
      light(panel, now.diagram, now.names);
      for (const edge of panel.querySelectorAll(".edge")) {
        edge.classList.toggle("latest", edge.getAttribute("data-place") === now.latest);
      }
    },
  );
}

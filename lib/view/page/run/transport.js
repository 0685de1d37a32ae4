// The scrubber, its buttons and keys, and the link to a tick.
import { byId, copyOnClick, make } from "#dom.js";
import { countWhile } from "#numbers.js";

/** @import { Session } from "#run/session.js" */

const usualRate = 60; // a bare trace does not say
const linkDelay = 250; // browsers limit how often the address may change

/** @param {Session} session */
function startPlayer(session) {
  const button = byId("play");
  const speed = byId("speed", HTMLSelectElement);
  let frame = 0;
  const pause = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    button.textContent = "Play";
  };
  /** @type {(before: number, owed: number) => void} */
  const playOn = (before, owed) => {
    frame = requestAnimationFrame(() => {
      const now = performance.now();
      const ticks = owed + (Math.min(now - before, 250) / 1000) * (session.rate ?? usualRate) * Number(speed.value);
      session.seek(session.tick + Math.floor(ticks));
      if (session.tick === session.last) pause();
      else playOn(now, ticks % 1);
    });
  };
  button.onclick = () => {
    if (frame) return pause();
    if (session.tick === session.last) session.seek(session.first);
    button.textContent = "Pause";
    playOn(performance.now(), 0);
  };
}

/** @param {Session} session */
function startKeys(session) {
  const second = Math.ceil(session.rate ?? usualRate);
  /** @type {Record<string, (shift: boolean) => void>} */
  const actions = {
    " ": () => byId("play").click(),
    arrowleft: (shift) => session.seek(session.tick - (shift ? second : 1)),
    arrowright: (shift) => session.seek(session.tick + (shift ? second : 1)),
    p: () => byId("previous-event").click(),
    n: () => byId("next-event").click(),
    home: () => session.seek(session.first),
    end: () => session.seek(session.last),
    "/": () => byId("filter").focus(),
  };
  document.addEventListener("keydown", (key) => {
    const ownKeys = `select, dialog *, [type=search], [type=number]${key.key === " " ? ", button, [type=checkbox]" : ""}`;
    const isTaken = key.defaultPrevented || (key.target instanceof Element && key.target.matches(ownKeys));
    const action = actions[key.key.toLowerCase()];
    if (!action || isTaken || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    action(key.shiftKey);
  });
}

/** @param {Session} session */
function startLink(session) {
  const fragment = () => `#${new URLSearchParams({ tick: String(session.tick), entity: session.entityName })}`;
  const follow = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    session.change({ entityName: wanted.get("entity") ?? session.entityName });
    if (wanted.has("tick")) session.seek(Number(wanted.get("tick")));
  };
  addEventListener("hashchange", follow);
  follow();
  copyOnClick(byId("link"), () => new URL(fragment(), location.href).href);
  // A report that is made again and reloaded opens on its own first problem, unless the reader has moved. A
  // live page opens on the present.
  const opening = fragment();
  let timer = 0;
  session.paintWhen(
    () => [fragment()],
    () => {
      clearTimeout(timer);
      if (session.version === 0 && (location.hash || fragment() !== opening))
        timer = setTimeout(() => history.replaceState(null, "", fragment()), linkDelay);
    },
  );
}

/** @param {Session} session */
export function startTransport(session) {
  const inputs = [byId("scrubber", HTMLInputElement), byId("tick", HTMLInputElement)];
  for (const input of inputs) input.oninput = () => session.seek(input.valueAsNumber);
  /** @param {number} tick */
  const eventsBefore = (tick) => countWhile(session.shownEvents, (event) => event.tick < tick);
  byId("previous-event").onclick = () => session.showEvent(session.shownEvents[eventsBefore(session.tick) - 1]);
  byId("next-event").onclick = () => session.showEvent(session.shownEvents[eventsBefore(session.tick + 1)]);
  byId("step-back").onclick = () => session.seek(session.tick - 1);
  byId("step").onclick = () => session.seek(session.tick + 1);
  startPlayer(session);
  startKeys(session);
  startLink(session);

  for (const tick of session.troubles) {
    const flag = byId("flags").appendChild(make("i", { title: `A problem on tick ${tick}` }));
    flag.style.left = `${(100 * (tick - session.first)) / Math.max(1, session.last - session.first)}%`;
  }
  session.paintWhen(
    () => [session.tick, session.version],
    () => {
      for (const input of inputs) Object.assign(input, { min: session.first, max: session.last, value: session.tick });
      const time = session.rate ? ` · ${(session.tick / session.rate).toFixed(2)} s` : "";
      byId("clock").textContent = `of ${session.last}${time}`;
    },
  );
}

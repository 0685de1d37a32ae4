// Follows a simulation on the server, and sends it keys and choices.
import { byId, make } from "#dom.js";
import { addressOf, ask, messageOf, sleep } from "#run/server.js";

/** @import { Moment } from "#run/data.js" */
/** @import { Session } from "#run/session.js" */

const betweenMoments = 50;
const mostSpeakers = 12;

/** @param {KeyboardEvent} key */
const nameOf = ({ key }) => (key === " " ? "space" : key.replace(/^Arrow/, "").toLowerCase());

class Live {
  /** Requests go one at a time, so that a key never comes up before it has gone down. */
  #sending = Promise.resolve();
  #offered = "";

  /**
   * @param {Session} session
   * @param {Moment} moment
   */
  constructor(session, moment) {
    this.session = session;
    this.moment = moment;
    this.path = `simulations/${moment.state.id}`;
  }

  /**
   * @param {string} route
   * @param {object} body
   */
  send(route, body) {
    this.#sending = this.#sending
      .then(() => ask(`${this.path}/${route}`, body))
      .then(() => "", messageOf)
      .then((problem) => void (byId("live-problem").textContent = problem));
    this.session.seek(this.session.last);
  }

  /**
   * A simulation that stands still plays one tick with it, so that something is seen to happen.
   * @param {object} input
   */
  give(input) {
    if (this.moment.state.status === "running")
      this.send(this.moment.state.speed ? "input" : "step", { input: [input] });
  }

  paintChoices() {
    const { dialogue, state } = this.moment;
    const present = this.session.run.entities.filter((entity) => entity.existsAt(state.tick));
    const player = present.find((entity) => entity.find("value", "DialogueController.keys")?.at(state.tick));
    const speakers = present.filter(
      (entity) => player && entity !== player && entity.find("value", "Speaker.dialogue"),
    );
    const choices = dialogue
      ? dialogue.replies.map(({ id, text, enabled }) => ({ text: text || id, enabled, input: { choose: id } }))
      : speakers.slice(0, mostSpeakers).map(({ name }) => ({ text: name, enabled: true, input: { talk: name } }));
    if (this.#offered === JSON.stringify(choices)) return;
    this.#offered = JSON.stringify(choices);
    byId("choices").replaceChildren(
      choices.length === 0 ? "" : make("h2", {}, dialogue ? "Reply" : "Talk to"),
      ...choices.map(({ text, enabled, input }) =>
        make("button", { dir: "auto", disabled: !enabled, onclick: () => this.give(input) }, text),
      ),
    );
  }

  paint() {
    const { status, speed, fault, failures } = this.moment.state;
    const isOver = status !== "running";
    const words = isOver
      ? { ended: "Ended", faulted: "✗ Stopped on an error" }[status]
      : speed
        ? "● Running"
        : "Standing by";
    Object.assign(byId("status"), { className: fault ? "chip bad" : "chip", textContent: words });
    Object.assign(byId("live-run"), { textContent: speed && !isOver ? "Stop" : "Run", disabled: isOver });
    byId("live-step", HTMLButtonElement).disabled = isOver || speed > 0;
    const problem = fault ?? failures[0];
    if (problem) byId("live-problem").textContent = problem.message;
    this.paintChoices();
  }

  async follow() {
    for (;;) {
      this.paint();
      await sleep(betweenMoments);
      const before = this.moment;
      this.moment = await ask(`${this.path}/view?after=${before.state.last_event}`);
      const { state, recording } = this.moment;
      // It has been restored, so what was seen is no longer its past.
      if (state.tick < before.state.tick) return location.reload();
      const isSame = recording.events.length === 0 && JSON.stringify(recording) === JSON.stringify(before.recording);
      if (isSame) continue;
      const { session } = this;
      const wasAtEnd = session.tick === session.last;
      session.run.extend(recording, !state.fault);
      session.change({ version: session.version + 1 });
      if (wasAtEnd) session.seek(session.last);
    }
  }
}

/**
 * @param {Live} live
 * @param {string[]} keys
 */
function startKeys(live, keys) {
  const pad = byId("keypad");
  pad.hidden = keys.length === 0;
  /** @type {Set<string>} */
  const down = new Set();
  /** @type {(key: string, isDown: boolean) => void} */
  const set = (key, isDown) => {
    if (down.has(key) === isDown) return;
    down[isDown ? "add" : "delete"](key);
    buttons[keys.indexOf(key)].ariaPressed = String(isDown);
    live.give(isDown ? { hold: key } : { release: key });
  };
  const buttons = keys.map((key) => {
    const release = () => set(key, false);
    return make("button", { onpointerdown: () => set(key, true), onpointerup: release, onpointerleave: release }, key);
  });
  pad.append(...buttons);
  pad.onkeydown = pad.onkeyup = (event) => {
    // Enter works a focused button, which is how a key that the keyboard lacks is reached.
    const key = keys.includes(nameOf(event))
      ? nameOf(event)
      : event.key === "Enter" && keys[buttons.findIndex((button) => button === event.target)];
    if (!key) return;
    event.preventDefault();
    set(key, event.type === "keydown");
  };
  pad.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && pad.contains(relatedTarget))) for (const key of down) set(key, false);
  });
}

/**
 * @param {Session} session
 * @param {Moment} moment
 */
export function startLive(session, moment) {
  const live = new Live(session, moment);
  byId("live").hidden = false;
  byId("live-back", HTMLAnchorElement).href = addressOf();
  byId("live-run").onclick = () => live.send(live.moment.state.speed ? "pause" : "run", {});
  byId("live-step").onclick = () => live.send("step", {});
  startKeys(live, moment.scenario?.keys ?? []);
  live.follow().catch((error) => {
    byId("status").textContent = "Disconnected";
    byId("live-problem").textContent = messageOf(error);
  });
}

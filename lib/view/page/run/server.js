// The server that a live page came from, and the choice among its simulations.
import { byId, make } from "#dom.js";

/** @import { Moment } from "#run/data.js" */

const address = new URLSearchParams(location.search);
const betweenLists = 1000;

/**
 * With a body it is a POST. Throws what the server says is wrong.
 * @param {string} path
 * @param {object} [body]
 */
export async function ask(path, body) {
  const token = address.get("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok)
    throw new Error(response.status === 401 ? "Add ?token=TOKEN to this page's address." : reply.detail);
  return reply;
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {unknown} error */
export const messageOf = (error) =>
  error instanceof TypeError ? "The server does not answer." : /** @type {Error} */ (error).message;

/**
 * This page's address for a simulation, or for the list of them.
 * @param {number} [id]
 */
export function addressOf(id) {
  const query = new URLSearchParams(address);
  if (id === undefined) query.delete("simulation");
  else query.set("simulation", String(id));
  return `?${query}`;
}

/**
 * Lists the simulations until the reader leaves for one.
 * @param {string} problem
 * @returns {Promise<never>}
 */
async function showLobby(problem) {
  const lobby = byId("lobby");
  document.body.replaceChildren(lobby);
  lobby.hidden = false;
  byId("lobby-problem").textContent = problem;
  /** @param {unknown} error */
  const complain = (error) => (byId("lobby-problem").textContent = messageOf(error));
  byId("load").onsubmit = (submit) => {
    submit.preventDefault();
    const creation = { file: byId("file", HTMLInputElement).value, script: byId("script", HTMLInputElement).checked };
    ask("simulations", creation).then(({ id }) => location.assign(addressOf(id)), complain);
  };
  for (let listed = ""; ; await sleep(betweenLists)) {
    /** @type {{simulations: {id: number, name: string}[]}} */
    const { simulations } = await ask("simulations").catch((error) => (complain(error), { simulations: [] }));
    if (listed === JSON.stringify(simulations)) continue;
    listed = JSON.stringify(simulations);
    const items = simulations.map(({ id, name }) =>
      make("li", {}, make("a", { href: addressOf(id) }, `${id} · ${name}`)),
    );
    byId("simulations").replaceChildren(
      ...(items.length > 0 ? items : [make("li", { className: "muted" }, "None yet.")]),
    );
  }
}

/**
 * The first moment of the simulation that the address names.
 * @returns {Promise<Moment>}
 */
export function join() {
  const id = address.get("simulation");
  if (!id) return showLobby("");
  return ask(`simulations/${encodeURIComponent(id)}/view`).catch((error) => showLobby(messageOf(error)));
}

// Users' text reaches the document only through these, as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function makeSvg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * An element of body.html.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {Kind} */ (element);
}

/**
 * Its values are the places of the names.
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 */
export function fillSelect(select, names) {
  select.replaceChildren(...names.map((name, place) => new Option(name, String(place))));
}

/**
 * Makes a button copy some text, and say that it has.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
export function copyOnClick(button, text) {
  const label = button.textContent;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      prompt("Copy this:", text());
      return;
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1200);
  };
  return button;
}

/** What the program put in the page. */
export function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/** Builds elements. Strings only ever become text nodes, so users' names cannot become markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element with the given DOM properties and children. Empty children are dropped.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", onclick, className }, label);
}

/**
 * @param {Child[]} items
 * @returns {Child} Nothing, if there are no items.
 */
export function list(items) {
  const present = items.filter(Boolean);
  return present.length > 0 && h("ul", {}, ...present.map((item) => h("li", {}, item)));
}

/**
 * Figures under their names.
 * @param {[string, string][]} entries
 */
export function figures(entries) {
  const items = entries.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { className: "figures" }, ...items);
}

/**
 * @param {string} summary
 * @param {Child[]} children
 */
export function disclosure(summary, ...children) {
  return h("details", {}, h("summary", {}, summary), ...children);
}

let idsGiven = 0;

export function uniqueId() {
  return `id-${++idsGiven}`;
}

/**
 * @param {Blob} content
 * @param {string} fileName
 */
export function save(content, fileName) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: fileName }).click();
  // The browser reads the blob after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

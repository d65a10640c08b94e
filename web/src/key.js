/** The server's access key: asked for when the server wants one, and kept until the tab closes. */

import { button, h, uniqueId } from "./dom.js";

// Several services can share an origin, each under its own path.
const SLOT = `residua-key:${new URL(".", document.baseURI).pathname}`;

/** @type {Promise<boolean> | undefined} */
let asking;

export function currentKey() {
  return sessionStorage.getItem(SLOT);
}

/** Asks for the key, once for all the requests that wait on it. False if the user declines. */
export function askForKey() {
  asking ??= prompt().finally(() => {
    asking = undefined;
  });
  return asking;
}

/** @returns {Promise<boolean>} */
function prompt() {
  const wasRefused = currentKey() !== null;
  sessionStorage.removeItem(SLOT);
  const input = h("input", {
    id: uniqueId(),
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "[ -~]+",
    title: "A key has only plain letters, digits and punctuation.",
  });
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", {}, "This server needs a key"),
    h("p", {}, "Ask whoever runs it. The key is forgotten when you close this tab."),
    h("div", { className: "field" }, h("label", { htmlFor: input.id }, "Key"), input),
    wasRefused && h("p", { className: "error", role: "alert" }, "That key was not accepted."),
    h(
      "div",
      { className: "actions" },
      h("button", { className: "primary", value: "given" }, "Continue"),
      button("Not now", () => dialog.close()),
    ),
  );
  const dialog = h("dialog", { ariaLabel: "This server needs a key" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) sessionStorage.setItem(SLOT, input.value.trim());
      dialog.remove();
      resolve(given);
    };
  });
}

/** Calls to the service. Addresses are relative to the page, so any path prefix works. */

import { askForKey, currentKey } from "./key.js";

/** @import { Fault } from "./answers.js" */

/**
 * A request, as data, so that it can be sent again or written as a command.
 * @typedef {object} Call
 * @property {string} path
 * @property {Record<string, string>} [options] Query parameters. Empty ones are left out.
 * @property {unknown} [json]
 * @property {Record<string, File | string>} [parts] A form. Empty parts are left out.
 * @property {string} [exampleAt] The path that `json` came from, when it is a model's example.
 */

/**
 * @typedef {object} Watch
 * @property {AbortSignal} [signal]
 * @property {(stage: string, share?: number) => void} [report]
 */

export const TSV = "text/tab-separated-values";

/** A failure that can be put to the user. */
export class Problem extends Error {
  /**
   * @param {string} detail
   * @param {{status?: number, faults?: Fault[], field?: string}} [cause] `field` is the name of
   *   the input to blame, when the page itself found the fault.
   */
  constructor(detail, { status = 0, faults = [], field } = {}) {
    super(detail);
    this.status = status;
    this.faults = faults;
    this.field = field;
  }
}

/**
 * @param {{name: string}} model
 * @param {"predict" | "screen" | "example"} action
 */
export function modelPath(model, action) {
  return `v1/models/${encodeURIComponent(model.name)}/${action}`;
}

/** @param {Call} call */
export function addressOf({ path, options = {} }) {
  const url = new URL(path, document.baseURI);
  url.search = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value)));
  url.username = url.password = "";
  return url.href;
}

/** @param {Call} call */
export function partsOf({ parts = {} }) {
  return Object.entries(parts).filter(([, part]) => part);
}

/**
 * Sends a call, asking for the key whenever the server wants one.
 * @param {Call} call
 * @param {string} accept
 * @param {Watch} [watch]
 * @returns {Promise<Blob>}
 */
export async function send(call, accept, watch = {}) {
  const body = await bodyOf(call);
  for (;;) {
    const { status, response } = await exchange(addressOf(call), body, accept, watch);
    if (status === 200) return response;
    if (status !== 401) throw await problemIn(response, status);
    if (!(await askForKey())) throw new Problem("This server answers only with its key.");
  }
}

/**
 * @template Answer
 * @param {Call} call
 * @param {Watch} [watch]
 * @returns {Promise<Answer>}
 */
export async function ask(call, watch) {
  const text = await (await send(call, "application/json", watch)).text();
  watch?.signal?.throwIfAborted();
  return JSON.parse(text);
}

/** @param {Call} call */
async function bodyOf(call) {
  if (call.json) return new Blob([JSON.stringify(call.json)], { type: "application/json" });
  if (!call.parts) return null;
  const form = new FormData();
  for (const [name, part] of partsOf(call)) {
    if (part instanceof File) await checkReadable(name, part);
    form.append(name, part instanceof File ? part : new File([part], "pasted text"));
  }
  return form;
}

/**
 * A browser will not send a file that was saved again after it was chosen, and reports that as a
 * network failure. Mending a file and trying again is too common to leave it at that.
 * @param {string} field
 * @param {File} file
 */
async function checkReadable(field, file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    const detail = `${file.name} has changed since you chose it, or is a folder. Choose it again.`;
    throw new Problem(detail, { field });
  }
}

/**
 * Uses XMLHttpRequest because `fetch` cannot tell how much of an upload has gone.
 * @param {string} url
 * @param {Blob | FormData | null} body
 * @param {string} accept
 * @param {Watch} watch
 * @returns {Promise<{status: number, response: Blob}>}
 */
function exchange(url, body, accept, { signal, report }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(body ? "POST" : "GET", url);
    request.responseType = "blob";
    request.setRequestHeader("Accept", accept);
    const key = currentKey();
    if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
    if (report) {
      request.upload.onprogress = ({ loaded, total }) => report("Sending", loaded / total);
      request.upload.onload = () => report("Working");
      request.onprogress = ({ loaded, total }) => report("Receiving", loaded / total);
    }
    request.onload = () => resolve(request);
    request.onabort = () => reject(signal?.reason);
    request.onerror = () =>
      reject(new Problem("The server did not answer. Check your connection, and try again."));
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

/**
 * @param {Blob} response
 * @param {number} status
 */
async function problemIn(response, status) {
  if (!response.type.includes("problem+json")) {
    return new Problem(`A gateway in front of the server answered with status ${status}.`);
  }
  const { detail, faults } = JSON.parse(await response.text());
  return new Problem(detail, { status, faults });
}

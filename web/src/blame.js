/** Puts a failure into words, and finds the field that it is about. */

import { Problem } from "./api.js";
import { disclosure, h, list } from "./dom.js";
import { FileField } from "./fields.js";
import { counted, sentence } from "./words.js";

/** @import { Fault } from "./answers.js" */
/** @import { AnyField } from "./fields.js" */

/** The statuses for which the input is at fault, and not the server. */
const BAD_INPUT = [400, 413, 422];

/**
 * What a field holds, which must be something.
 * @template {File | string} Value
 * @param {AnyField} field
 * @param {Value} value
 * @param {string} request What to say if it is empty.
 */
export function required(field, value, request) {
  if (!value) throw new Problem(request, { field: field.name });
  return value;
}

/**
 * @param {Problem} problem
 * @param {AnyField[]} fields
 * @param {(problem: Problem) => AnyField | undefined} guess For a message that names no field.
 */
export function fieldAtFault(problem, fields, guess) {
  if (problem.field) return fields.find(({ name }) => name === problem.field);
  if (!BAD_INPUT.includes(problem.status)) return undefined;
  // The server starts a message with the upload that it is about, and names any option that helps.
  const isSubject = (/** @type {AnyField} */ { name }) => problem.message.startsWith(`${name} "`);
  const isRemedy = (/** @type {AnyField} */ { name }) =>
    new RegExp(`--${name.replaceAll("_", "-")}\\b`).test(problem.message);
  const settings = fields.filter((field) => !(field instanceof FileField));
  return settings.find(isRemedy) ?? fields.find(isSubject) ?? guess(problem);
}

/**
 * @param {Problem} problem
 * @returns {import("./dom.js").Child[]}
 */
export function explanation({ message, faults }) {
  const more = faults.length > 1 && disclosure("See the faulty records", faultList(faults));
  return [h("p", {}, sentence(message)), more];
}

/** @param {Fault[]} faults */
export function faultList(faults) {
  const LONGEST = 1000;
  const items = faults.slice(0, LONGEST).map(({ record, reason }) => `${record}: ${reason}`);
  const rest = faults.length - items.length;
  if (rest > 0) items.push(`${counted(rest, "other")}: “Copy as curl” gives the whole list`);
  return h("div", { className: "faults", tabIndex: 0 }, list(items));
}

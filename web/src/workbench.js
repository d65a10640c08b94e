/** One task's form, and what happens between pressing its button and seeing its results. */

import { Activity } from "./activity.js";
import { ask, modelPath, Problem } from "./api.js";
import { explanation, fieldAtFault } from "./blame.js";
import { button, fill, h } from "./dom.js";

/** @import { Model } from "./answers.js" */
/** @import { Call, Watch } from "./api.js" */
/** @import { AnyField } from "./fields.js" */

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} title
 * @property {string} question
 * @property {Model["kind"]} kind The models that can do it.
 * @property {string} action Its button's label.
 * @property {HTMLElement[]} inputs
 * @property {AnyField[]} fields Those that can show an error.
 * @property {(model: Model) => Call} call Throws a `Problem` if the form lacks something.
 * @property {(model: Model, watch: Watch) => Promise<Call>} example Fills in the form.
 * @property {(problem: Problem) => AnyField | undefined} blame
 * @property {(call: Call, watch: Watch) => Promise<HTMLElement>} answer
 */

/**
 * A model's ready request.
 * @template Body
 * @param {Model} model
 * @param {Watch} watch
 * @returns {Promise<Body>}
 */
export function exampleOf(model, watch) {
  return ask({ path: modelPath(model, "example") }, watch);
}

/**
 * @param {Task} task
 * @param {() => Model} chosenModel
 */
export function workbench(task, chosenModel) {
  const activity = new Activity();
  const error = h("div", { className: "error", role: "alert" });
  const output = h("div", { className: "output" });

  function clear() {
    activity.stop();
    for (const field of task.fields) field.clearError();
    fill(error);
    fill(output);
  }

  /** @param {(watch: Watch) => Call | Promise<Call>} prepare */
  async function run(prepare) {
    clear();
    /** @type {Call | undefined} */
    let call;
    try {
      await activity.run(async (watch) => {
        call = await prepare(watch);
        const results = await task.answer(call, watch);
        fill(output, results);
        results.focus({ preventScroll: true });
        results.scrollIntoView();
      });
    } catch (failure) {
      report(failure instanceof Problem ? failure : new Problem(String(failure)), call);
    }
  }

  /**
   * @param {Problem} problem
   * @param {Call | undefined} call
   */
  function report(problem, call) {
    const message = explanation(problem);
    if (problem.faults.length > 0 && call?.parts && !call.options?.skip_invalid) {
      const skipping = { ...call, options: { ...call.options, skip_invalid: "true" } };
      message.push(button("Go on without the faulty records", () => run(() => skipping)));
    }
    const inUse = task.fields.filter(({ element }) => !element.closest("[hidden]"));
    const field = fieldAtFault(problem, inUse, task.blame);
    if (field) field.showError(...message);
    else fill(error, ...message);
  }

  const controls = h(
    "fieldset",
    {},
    ...task.inputs,
    h(
      "div",
      { className: "actions" },
      h("button", { className: "primary" }, task.action),
      button("Try an example", () => run((watch) => task.example(chosenModel(), watch))),
      activity.element,
    ),
  );
  const form = h(
    "form",
    { className: "panel", ariaLabel: task.title },
    h("h2", {}, task.question),
    controls,
    error,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run(() => task.call(chosenModel()));
  };
  return { task, form, controls, output, clear };
}

/** The page: choose a task and a model, fill in the task's form, read its results. */

import { ask } from "./api.js";
import { modelCard } from "./card.js";
import { button, fill, h } from "./dom.js";
import { catchDroppedFiles, radios, selectField } from "./fields.js";
import { pairTask } from "./pairs.js";
import { profileTask } from "./profiles.js";
import { screenTask } from "./screen.js";
import { sentence } from "./words.js";
import { workbench } from "./workbench.js";

/** @import { Model } from "./answers.js" */

/**
 * @param {HTMLElement} main
 * @param {Model[]} models
 */
function show(main, models) {
  /** @type {Model} */
  let model;
  const benches = [pairTask(), screenTask(), profileTask()]
    .filter((task) => models.some(({ kind }) => kind === task.kind))
    .map((task) => workbench(task, () => model));
  const tasks = radios(
    "What do you want to do?",
    benches.map(({ task }) => ({ value: task.id, label: task.title })),
  );
  tasks.element.className = "tasks";
  const picker = selectField({ name: "model", label: "Model" }, []);
  const card = h("div");
  const aside = h("aside", { className: "panel", ariaLabel: "About the model" });
  fill(aside, picker.element, card);
  const workspace = h("div", { className: "workspace" }, aside);
  fill(main, tasks.element, workspace);
  /** The model that each task's results came from. */
  const lastUsed = new Map();

  /**
   * @param {string | null} taskId
   * @param {string | null} modelName
   */
  function choose(taskId, modelName) {
    const named = models.find(({ name }) => name === modelName);
    const bench =
      benches.find(({ task }) => task.id === taskId) ??
      benches.find(({ task }) => task.kind === named?.kind) ??
      benches[0];
    const fitting = models.filter(({ kind }) => kind === bench?.task.kind);
    const usual = lastUsed.get(bench) ?? fitting.find(({ available }) => available) ?? fitting[0];
    if (!bench || !usual) return;
    model = named && fitting.includes(named) ? named : usual;
    if (lastUsed.get(bench) !== model) bench.clear();
    lastUsed.set(bench, model);

    tasks.choose(bench.task.id);
    fill(picker.control, ...fitting.map(option));
    picker.setText(model.name);
    fill(card, ...modelCard(model));
    bench.controls.disabled = !model.available;
    while (aside.nextSibling) aside.nextSibling.remove();
    aside.after(bench.form, bench.output);
  }

  // The address names the task and the model, so that a portal can link straight to them.
  function followAddress() {
    const link = new URLSearchParams(location.hash.slice(1));
    choose(link.get("task"), link.get("model"));
  }

  tasks.element.onchange = picker.control.onchange = () => {
    choose(tasks.value(), picker.control.value);
    const link = new URLSearchParams({ task: tasks.value(), model: model.name });
    history.replaceState(null, "", `#${link}`);
  };
  window.onhashchange = followAddress;
  followAddress();
}

/** @param {Model} model */
function option({ name, available }) {
  return h("option", { value: name }, available ? name : `${name} (not available)`);
}

/** @param {HTMLElement} main */
async function start(main) {
  fill(main, h("p", { className: "panel" }, "Loading the models…"));
  try {
    /** @type {{models: Model[]}} */
    const { models } = await ask({ path: "v1/models" });
    if (models.length === 0) throw new Error("This server has no models.");
    show(main, models);
  } catch (error) {
    const detail = sentence(/** @type {Error} */ (error).message);
    const retry = button("Try again", () => start(main));
    fill(main, h("div", { className: "panel" }, h("p", { role: "alert" }, detail), retry));
  }
}

catchDroppedFiles();
start(/** @type {HTMLElement} */ (document.querySelector("main")));

/** A model in plain words: what it is for, what it learned from, and how often it is right. */

import { disclosure, figures, h, list } from "./dom.js";
import { count, counted, percent, sentence } from "./words.js";

/** @import { ExpressionModel, InteractionModel, Model } from "./answers.js" */

const KNOWN = ["neither protein", "one protein", "both proteins"];

/** @param {InteractionModel} model */
function aboutPairs({ training, accuracy }) {
  const others = training.negatives === "random" ? "random pair" : "non-interacting pair";
  const groups = accuracy.toReversed();
  const ranking = groups.map(
    ({ known_proteins, auroc, degree_baseline_auroc }) =>
      auroc !== null &&
      `AUROC when it knows ${KNOWN[known_proteins]}: ${auroc.toFixed(2)}. The degree baseline, which only counts known partners, gets ${degree_baseline_auroc?.toFixed(2)}.`,
  );
  return {
    training: `${counted(training.interacting, "interacting pair")} and ${counted(training.non_interacting, others)} of ${counted(training.proteins, "protein")}.`,
    accuracy: [
      figures(
        groups.map((group) => [`Knows ${KNOWN[group.known_proteins]}`, percent(group.accuracy)]),
      ),
      h("p", { className: "hint" }, "On pairs held out of training. A coin would get 50%."),
    ],
    notes: ranking,
  };
}

/** @param {ExpressionModel} model */
function aboutProfiles({ training, accuracy, genes, platform, identifiers, units }) {
  const sizes = Object.entries(training.class_sizes).map(([name, size]) => `${size} ${name}`);
  const tested = `On ${counted(accuracy.samples, "sample")} of the same study, held out in turn. Always naming the commonest class would get ${percent(accuracy.majority_baseline)}.`;
  const needs = [
    `${count(genes)} genes, or at least half of them`,
    platform && `Measured with: ${platform}`,
    identifiers && `Named by: ${identifiers}`,
    units && `Units: ${units}`,
  ];
  return {
    training: `${counted(training.samples, "sample")} (${sizes.join(", ")}).`,
    accuracy: [
      figures([["Right class", percent(accuracy.accuracy)]]),
      h("p", { className: "hint" }, tested),
      h("h3", {}, "What it needs"),
      list(needs),
    ],
    notes: [],
  };
}

/** @param {Model} model */
export function modelCard(model) {
  const about = model.kind === "interaction" ? aboutPairs(model) : aboutProfiles(model);
  const method = `Method: ${model.method.toUpperCase()}, in its “${model.preset}” form.`;
  return [
    h("h2", {}, model.description.replace(/\.$/, "") || model.name),
    !model.available &&
      h("p", { className: "notice" }, `Not available here: ${sentence(model.remedy ?? "")}`),
    h("h3", {}, "What it learned from"),
    h("p", {}, about.training, model.source && ` Data: ${sentence(model.source)}`),
    h("h3", {}, "How often it is right"),
    ...about.accuracy,
    disclosure("Its limits", list([...model.caveats, ...about.notes, method])),
  ];
}

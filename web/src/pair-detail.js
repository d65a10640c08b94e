/** One pair explained: its label, how far to trust it, and the training pairs behind it. */

import { figures, h, list } from "./dom.js";
import { figure } from "./plot.js";
import { badge } from "./results.js";
import { chance, decimal, oneIn, percent } from "./words.js";

/** @import { PairEvidence, PairPrediction } from "./answers.js" */

/** Below this prior, the share of right labels is high for any model, and would only flatter. */
const RARE = 0.05;

/** By how many of a pair's proteins the model was trained on. */
const FAMILIARITY = [
  "The model has seen neither protein before, which is when it is least reliable. If they are from another species than the model’s, do not rely on it at all.",
  "The model was trained on one of these proteins, but has never seen the other.",
  "The model was trained on both proteins.",
];

/** @param {{a: string, b: string}} pair */
export function pairName({ a, b }) {
  return `${a} and ${b}`;
}

/** @param {PairPrediction} pair */
export function pairBadge({ label }) {
  return label === "interacting"
    ? badge("Interacting", "positive")
    : badge("Non-interacting", "neutral");
}

/**
 * @param {PairPrediction} pair
 * @param {number} prior
 */
function trust({ label, residuals, in_training, reliability, solver }, prior) {
  const closer =
    residuals.interacting < residuals.non_interacting ? "interacting" : "non_interacting";
  const guessing = Math.max(prior, 1 - prior);
  return list([
    in_training &&
      `This very pair was in the training data as ${in_training.replace("_", "-")}, so this is no fresh prediction.`,
    FAMILIARITY[reliability.known_proteins],
    prior < RARE
      ? "With real pairs this rare, go by the probability rather than the label. Only an experiment can confirm a hit."
      : `On pairs like this that it was not trained on, expect ${chance(reliability.expected_accuracy)} of its labels to be right. Giving every pair the same label would get ${percent(guessing)}.`,
    `The probability assumes that ${oneIn(prior)} of your candidate pairs is real. You can change that under “More options”.`,
    closer !== label &&
      "The residuals lean the other way. The label follows the probability, which weighs more than the residuals alone.",
    solver.status !== "optimal" &&
      "The calculation for this pair ended short of its goal, so its numbers are approximate.",
  ]);
}

/** @param {PairEvidence} evidence */
function evidenceRow(evidence) {
  const { label, drawn, coefficient } = evidence;
  const known = label === "interacting" ? "Interacting" : "Non-interacting";
  return h(
    "tr",
    {},
    h("td", { className: "name" }, pairName(evidence)),
    h("td", { className: "name" }, drawn ? "Random pair, assumed not to interact" : known),
    h("td", { className: "number" }, decimal(coefficient)),
  );
}

/**
 * @param {PairPrediction} pair
 * @param {number} prior
 */
export function pairDetail(pair, prior) {
  const { residuals, evidence } = pair;
  const headings = h(
    "tr",
    {},
    h("th", {}, "Training pair"),
    h("th", {}, "Known as"),
    h("th", { className: "number" }, "Weight"),
  );
  const rows = h("tbody", {}, ...evidence.map(evidenceRow));
  const bars = [
    { name: "Interacting", value: residuals.interacting, colour: 0 },
    { name: "Non-interacting", value: residuals.non_interacting, colour: 1 },
  ];
  const wording = {
    title: "Residuals",
    caption: "What each kind of training pair leaves unexplained. The shorter bar fits better.",
    fileName: "pair-residuals",
  };
  return [
    h("h3", { className: "verdict" }, `${pairName(pair)} `, pairBadge(pair)),
    figures([
      ["Probability of interacting", chance(pair.probabilities.interacting)],
      ["Residual, interacting", decimal(residuals.interacting)],
      ["Residual, non-interacting", decimal(residuals.non_interacting)],
    ]),
    h(
      "div",
      { className: "thirds" },
      h("div", {}, h("h3", {}, "How far to trust it"), trust(pair, prior)),
      h(
        "div",
        {},
        h("h3", {}, "Evidence"),
        h("p", { className: "hint" }, "The training pairs that did most to explain this one."),
        h("table", { ariaLabel: "Evidence" }, h("thead", {}, headings), rows),
      ),
      figure(wording, { bars: { axis: "Residual", bars } }),
    ),
  ];
}

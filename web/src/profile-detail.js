/** One sample explained: its label, how far to trust it, its residuals and its coefficients. */

import { figures, h } from "./dom.js";
import { figure } from "./plot.js";
import { badge } from "./results.js";
import { chance, decimal, percent } from "./words.js";

/** @import { ProfilePrediction } from "./answers.js" */

export const UNCLASSIFIED = "unclassified";
const MOST_BARS = 12;

/**
 * Why a sample is unlike the training data, if it is.
 * @param {ProfilePrediction} sample
 */
export function doubt({ reliability: { misfit, misfit_limit, baseline, baseline_limit } }) {
  if (baseline_limit !== null && baseline < baseline_limit) {
    return "It lacks the pattern that all the training samples share. Usually its values were centred or z-scored gene by gene, or come from another platform. Try values that were not centred.";
  }
  if (misfit > misfit_limit) {
    return `No mix of the model’s classes rebuilds it well: its misfit is ${decimal(misfit)}, and the limit is ${decimal(misfit_limit)}. Usually it is another tissue, or comes from another platform or laboratory.`;
  }
  return undefined;
}

/** @param {ProfilePrediction} sample */
export function sampleBadge(sample) {
  return badge(sample.label, doubt(sample) ? "caution" : "positive");
}

/** @param {ProfilePrediction} sample */
function trust(sample) {
  const reason = doubt(sample);
  if (!reason) {
    const caveat =
      "It resembles the training samples. A related tumour that the model has never seen could too.";
    return h("p", {}, caveat);
  }
  const verdict =
    sample.label === UNCLASSIFIED ? "The model gives it no label." : "Do not trust this label.";
  const closest = `${sample.closest} is the closest class, but that means little here.`;
  return h("p", { className: "notice" }, `${verdict} ${reason} ${closest}`);
}

/**
 * @param {ProfilePrediction} sample
 * @param {string[]} classes
 */
export function profileDetail(sample, classes) {
  const { reliability, residuals } = sample;
  const distance = (/** @type {string} */ name) => residuals[name] ?? Number.MAX_VALUE;
  const nearest = classes.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_BARS);
  const scope = classes.length > MOST_BARS ? ` Only the ${MOST_BARS} closest are shown.` : "";

  /**
   * @param {string} title
   * @param {string} axis
   * @param {Record<string, number | null>} values
   * @param {string} meaning
   */
  function byClass(title, axis, values, meaning) {
    const bars = nearest.map((name) => ({
      name,
      value: values[name] ?? null,
      colour: name === sample.closest ? 0 : null,
    }));
    const numbers = bars.map(({ name, value }) => `${name} ${decimal(value)}`).join(", ");
    const wording = {
      title,
      caption: `${meaning}${scope} ${numbers}.`,
      fileName: title.toLowerCase().replaceAll(" ", "-"),
    };
    return figure(wording, { bars: { axis, bars } });
  }

  return [
    h("h3", { className: "verdict" }, `${sample.id} `, sampleBadge(sample)),
    figures([
      [`Chance that it is ${sample.closest}`, sampleChance(sample)],
      ["Model’s genes found", percent(reliability.gene_coverage)],
      [`Misfit (limit ${decimal(reliability.misfit_limit)})`, decimal(reliability.misfit)],
    ]),
    trust(sample),
    h(
      "div",
      { className: "columns" },
      byClass(
        "Residuals",
        "Residual",
        residuals,
        "What each class leaves unexplained. The shortest bar wins, and a class that took no part is infinite.",
      ),
      byClass(
        "Sparse coefficients",
        "Sum of absolute coefficients",
        sample.coefficients,
        "How much of each class went into rebuilding the sample.",
      ),
    ),
  ];
}

/**
 * The chance of the closest class, which nothing measured in training tells for an unlike sample.
 * @param {ProfilePrediction} sample
 */
export function sampleChance(sample) {
  return doubt(sample) ? "unknown" : chance(sample.reliability.expected_accuracy);
}

/** The results for expression profiles. */

import { h } from "./dom.js";
import { figure } from "./plot.js";
import { doubt, profileDetail, sampleBadge, sampleChance, UNCLASSIFIED } from "./profile-detail.js";
import { explainer, results } from "./results.js";
import { resultTable } from "./table.js";
import { count, counted, distinctParts, percent } from "./words.js";

/** @import { ProfileAnswer, ProfilePrediction } from "./answers.js" */
/** @import { Call } from "./api.js" */

/** A row of the heat map is at least a pixel high. */
const MOST_ROWS = 400;
const MOST_CELLS = 20_000;

const SYNTHETIC =
  "Synthetic example. These samples were made from the model’s own classes and come from no patient. They show how results look, not how accurate the model is.";
const UNCLASSIFIED_MEANS =
  "“Unclassified” is not a tumour type. It means that a sample is unlike everything the model was trained on, so any label would be a guess. Choose the sample to see why.";

/** @type {import("./table.js").Column<ProfilePrediction>[]} */
const COLUMNS = [
  { title: "Sample", key: ({ id }) => id },
  { title: "Label", key: ({ label }) => label, cell: sampleBadge },
  {
    title: "Probability",
    key: (sample) => (doubt(sample) ? 0 : sample.reliability.expected_accuracy),
    cell: sampleChance,
  },
  {
    title: "Genes found",
    key: ({ reliability }) => reliability.gene_coverage,
    cell: ({ reliability }) => percent(reliability.gene_coverage),
  },
  { title: "Like training data", key: (sample) => (doubt(sample) ? "No" : "Yes") },
];

/**
 * @param {[string, ProfilePrediction[]][]} groups
 * @param {string[]} classes
 */
function heatMap(groups, classes) {
  const all = groups.flatMap(([, samples]) =>
    samples.toSorted((a, b) => b.reliability.expected_accuracy - a.reliability.expected_accuracy),
  );
  const stride = Math.ceil(
    all.length / Math.min(MOST_ROWS, Math.floor(MOST_CELLS / classes.length)),
  );
  const shown = all.filter((_, index) => index % stride === 0);
  const scope = stride > 1 ? ` It shows one sample in every ${stride}.` : "";
  const wording = {
    title: "Samples by class",
    caption: `Each row is a sample, grouped by label. Darker is more probable, and an even row means that the model cannot tell.${scope}`,
    fileName: "heat-map",
  };
  const shares = shown.map(({ probabilities }) => classes.map((name) => probabilities[name] ?? 0));
  return figure(wording, {
    heat_map: { rows: distinctParts(shown.map(({ id }) => id)), columns: classes, shares },
  });
}

/**
 * @param {Call} call
 * @param {ProfileAnswer} answer
 */
export function profileResults(call, answer) {
  const { predictions: rows, classes, intended_use } = answer;
  if (!rows[0]) return results(call, answer, h("p", {}, "No sample could be used."));
  /** @type {[string, ProfilePrediction[]][]} */
  const everyLabel = [...new Set([...classes, UNCLASSIFIED])].map((name) => [
    name,
    rows.filter(({ label }) => label === name),
  ]);
  const groups = everyLabel.filter(([, samples]) => samples.length > 0);
  const tally = groups.map(([name, samples]) => `${count(samples.length)} ${name}`).join(", ");
  const detail = explainer(rows[0], (sample) => profileDetail(sample, classes));
  const table = resultTable({
    name: "Samples",
    rows,
    columns: COLUMNS,
    title: ({ id }) => id,
    onChoose: detail.show,
  });
  return results(
    call,
    answer,
    call.exampleAt && h("p", { className: "notice" }, SYNTHETIC),
    h("p", {}, `${counted(rows.length, "sample")}: ${tally}. ${intended_use}`),
    rows.some(({ label }) => label === UNCLASSIFIED) && h("p", {}, UNCLASSIFIED_MEANS),
    h("div", { className: "overview" }, table, heatMap(groups, classes)),
    detail.element,
  );
}

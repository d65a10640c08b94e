/** The results for pairs and for screens. */

import { h } from "./dom.js";
import { layOut } from "./network.js";
import { pairBadge, pairDetail, pairName } from "./pair-detail.js";
import { figure } from "./plot.js";
import { explainer, results } from "./results.js";
import { resultTable } from "./table.js";
import { chance, count, counted, decimal, oneIn } from "./words.js";

/** @import { PairAnswer, PairPrediction, ScreenAnswer } from "./answers.js" */
/** @import { Call } from "./api.js" */
/** @typedef {import("./table.js").Column<PairPrediction>} Column */

/** More links than this make a picture that nobody can read. */
const MOST_LINKS = 25;

/** @param {PairPrediction} pair */
function seen({ in_training, reliability }) {
  return in_training ? 3 : reliability.known_proteins;
}

/**
 * A UniProt record's entry name, which fits where `sp|P40534|PRM2_YEAST` does not.
 * @param {string} name
 */
function shortName(name) {
  return /^(?:sp|tr)\|[^|-]+\|([^|]+)$/.exec(name)?.[1] ?? name;
}

/** @type {Column[]} */
const ANSWER_COLUMNS = [
  { title: "Protein A", key: ({ a }) => shortName(a) },
  { title: "Protein B", key: ({ b }) => shortName(b) },
  {
    title: "Probability",
    key: ({ probabilities }) => probabilities.interacting,
    cell: ({ probabilities }) => chance(probabilities.interacting),
  },
  { title: "Label", key: ({ label }) => label, cell: pairBadge },
  {
    title: "Seen in training",
    key: (pair) => String(seen(pair)),
    cell: (pair) => ["Neither protein", "One protein", "Both proteins", "This pair"][seen(pair)],
  },
];

/**
 * @param {string} title
 * @param {(pair: PairPrediction) => number} key
 * @returns {Column}
 */
function measure(title, key) {
  return { title, key, cell: (pair) => decimal(key(pair)) };
}

/**
 * The page gives pairs no identifiers, so each has its place in the input, or its rank.
 * @param {string} title
 * @returns {Column}
 */
function position(title) {
  return { title, key: ({ id }) => Number(id) };
}

/**
 * The table of pairs, unless there is only one, and the place where one is explained.
 * @param {string} name
 * @param {PairPrediction[]} rows
 * @param {Column[]} columns
 * @param {number} prior
 */
function tableAndDetail(name, rows, columns, prior) {
  if (!rows[0]) return [];
  const detail = explainer(rows[0], (pair) => pairDetail(pair, prior));
  const contents = { name, rows, columns, title: pairName, onChoose: detail.show };
  return [rows.length > 1 && resultTable(contents), detail.element];
}

/**
 * @param {Call} call
 * @param {PairAnswer} answer
 */
export function pairResults(call, answer) {
  const { predictions, prior } = answer;
  const columns = [
    position("Pair"),
    ...ANSWER_COLUMNS,
    measure("Residual, interacting", ({ residuals }) => residuals.interacting),
    measure("Residual, non-interacting", ({ residuals }) => residuals.non_interacting),
  ];
  const interacting = predictions.filter(({ label }) => label === "interacting").length;
  const summary = `${counted(predictions.length, "pair")}, ${count(interacting)} predicted to interact.`;
  return results(
    call,
    answer,
    predictions.length !== 1 && h("p", {}, summary),
    ...tableAndDetail("Pairs", predictions, columns, prior),
  );
}

/**
 * @param {PairPrediction[]} hits
 * @param {boolean} hasSides False when the baits met each other.
 */
function network(hits, hasSides) {
  const best = hits.toSorted((first, second) => second.score - first.score).slice(0, MOST_LINKS);
  const names = [...new Set(best.flatMap(({ a, b }) => [a, b]))];
  /** @type {[number, number][]} */
  const links = best.map(({ a, b }) => [names.indexOf(a), names.indexOf(b)]);
  const nodes = layOut(names.length, links).map((place, index) => ({
    ...place,
    name: shortName(names[index] ?? ""),
    colour: hasSides && links.some(([bait]) => bait === index) ? 1 : 0,
  }));
  const wording = {
    title: `Network of the best ${counted(best.length, "hit")}`,
    caption: `Each line is a hit.${hasSides ? " Baits are orange, and their candidates blue." : ""}`,
    fileName: "network",
  };
  return figure(wording, { network: { nodes, links } });
}

/**
 * @param {Call} call
 * @param {ScreenAnswer} answer
 */
export function screenResults(call, answer) {
  const { hits, prior } = answer;
  if (hits.length === 0) return results(call, answer, h("p", {}, "There was no pair to rank."));
  const columns = [position("Hit"), ...ANSWER_COLUMNS, measure("Score", ({ score }) => score)];
  const [table, detail] = tableAndDetail("Hits", hits, columns, prior);
  const summary = `${counted(hits.length, "hit")}, ranked by score: a list of what to test, not of findings. The probabilities assume that ${oneIn(prior)} candidates is real. The rarer real pairs are, the more good hits are still labelled non-interacting.`;
  return results(
    call,
    answer,
    h("p", {}, summary),
    h(
      "div",
      { className: "overview" },
      table,
      network(hits, call.parts?.baits !== call.parts?.against),
    ),
    detail,
  );
}

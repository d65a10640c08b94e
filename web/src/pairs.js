/** The task of asking whether given pairs of proteins interact. */

import { ask, modelPath } from "./api.js";
import { required } from "./blame.js";
import { disclosure, h } from "./dom.js";
import { FileField, radios, textField } from "./fields.js";
import { pairResults } from "./pair-results.js";
import { isIdentifier, priorField } from "./proteins.js";
import { exampleOf } from "./workbench.js";

/** @import { Model } from "./answers.js" */
/** @import { Call } from "./api.js" */
/** @import { AnyField } from "./fields.js" */
/** @import { PairExample } from "./proteins.js" */
/** @import { Task } from "./workbench.js" */

/**
 * A pasted protein as the API takes it. A FASTA header gives a sequence its name.
 * @param {AnyField} field
 */
function proteinIn(field) {
  const text = required(field, field.text, "Paste a sequence or an identifier.");
  if (isIdentifier(text)) return { id: text };
  return {
    id: /^>[ \t]*(\S+)/.exec(text)?.[1] ?? `Sequence ${field.name.toUpperCase()}`,
    sequence: text,
  };
}

/** @returns {Task} */
export function pairTask() {
  const hint = "A sequence, or an identifier that the model knows.";
  const a = textField({ name: "a", label: "Protein A", hint });
  const b = textField({ name: "b", label: "Protein B", hint });
  const pairs = new FileField({
    name: "pairs",
    label: "Pair table",
    hint: "Two identifiers a line. Paste them, or give a text or Excel file.",
    pastable: true,
  });
  const sequences = new FileField({
    name: "sequences",
    label: "Sequences",
    hint: "FASTA, for the proteins that the model does not know.",
    pastable: true,
  });
  const prior = priorField("As the model assumes");
  const one = h("div", { className: "columns" }, a.element, b.element);
  const many = h("div", { className: "columns" }, pairs.element, sequences.element);
  const mode = radios("How many pairs?", [
    { value: "one", label: "One pair", reveals: one },
    { value: "many", label: "Many pairs", reveals: many },
  ]);

  /**
   * @param {Model} model
   * @returns {Call}
   */
  function call(model) {
    const target = { path: modelPath(model, "predict"), options: { prior: prior.text } };
    if (mode.value() === "one") {
      return { ...target, json: { pairs: [{ a: proteinIn(a), b: proteinIn(b) }] } };
    }
    const table = required(pairs, pairs.part, "Paste some pairs, or choose a file of them.");
    return { ...target, parts: { pairs: table, sequences: sequences.part } };
  }

  return {
    id: "pairs",
    title: "Test protein pairs",
    question: "Do these proteins interact?",
    kind: "interaction",
    action: "Predict",
    inputs: [mode.element, one, many, disclosure("More options", prior.element)],
    fields: [a, b, pairs, sequences, prior],
    call,
    async example(model, watch) {
      /** @type {PairExample} */
      const example = await exampleOf(model, watch);
      if (mode.value() === "one") {
        a.setText(example.pairs[0]?.a.id ?? "");
        b.setText(example.pairs[0]?.b.id ?? "");
      } else {
        pairs.setText(example.pairs.map((pair) => `${pair.a.id}\t${pair.b.id}`).join("\n"));
        sequences.setText("");
      }
      return call(model);
    },
    blame({ message, faults }) {
      if (mode.value() === "one") return /^pair 1, protein b/.test(message) ? b : a;
      return /sequence/.test(faults[0]?.code ?? "") && sequences.part ? sequences : pairs;
    },
    answer: async (call, watch) => pairResults(call, await ask(call, watch)),
  };
}

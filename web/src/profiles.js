/** The task of naming the class of each sample in an expression table. */

import { ask, modelPath } from "./api.js";
import { required } from "./blame.js";
import { disclosure, h } from "./dom.js";
import { Field, FileField, selectField } from "./fields.js";
import { profileResults } from "./profile-results.js";
import { exampleOf } from "./workbench.js";

/** @import { Task } from "./workbench.js" */

/** @returns {Task} */
export function profileTask() {
  const expression = new FileField({
    name: "expression",
    label: "Expression table",
    hint: "Excel, CSV, TSV, GCT, RES, a GEO series matrix, or a table from featureCounts, salmon, kallisto or RSEM.",
  });
  const aliases = new FileField({
    name: "aliases",
    label: "Gene aliases",
    hint: "A table of two columns, from your identifiers to the model’s.",
  });
  const genesIn = selectField({ name: "genes_in", label: "The genes are in" }, [
    ["", "Work it out"],
    ["rows", "Rows"],
    ["columns", "Columns"],
  ]);
  const decimal = selectField({ name: "decimal", label: "The decimal mark is" }, [
    ["", "Work it out"],
    ["point", "A point, as in 1,234.5"],
    ["comma", "A comma, as in 1.234,5"],
  ]);
  const idColumn = new Field(
    { name: "id_column", label: "The column of identifiers", hint: "Its heading or its number." },
    h("input", { type: "text" }),
  );
  const settings = [genesIn, decimal, idColumn];

  return {
    id: "profiles",
    title: "Classify tumour samples",
    question: "Which class is each sample?",
    kind: "expression",
    action: "Classify",
    inputs: [
      h("p", { className: "notice" }, "For research, not for diagnosis."),
      expression.element,
      disclosure("More options", ...[aliases, ...settings].map(({ element }) => element)),
    ],
    fields: [expression, aliases, ...settings],
    call: (model) => ({
      path: modelPath(model, "predict"),
      parts: {
        expression: required(expression, expression.part, "Choose a file, or try the example."),
        aliases: aliases.part,
      },
      options: Object.fromEntries(settings.map(({ name, text }) => [name, text])),
    }),
    async example(model, watch) {
      const json = await exampleOf(model, watch);
      expression.setText("");
      return { path: modelPath(model, "predict"), json, exampleAt: modelPath(model, "example") };
    },
    blame: () => expression,
    answer: async (call, watch) => profileResults(call, await ask(call, watch)),
  };
}

/** The task of ranking the likeliest partners of some proteins. */

import { ask, modelPath } from "./api.js";
import { required } from "./blame.js";
import { disclosure, h } from "./dom.js";
import { checkbox, Field, FileField, radios } from "./fields.js";
import { screenResults } from "./pair-results.js";
import { priorField } from "./proteins.js";
import { exampleOf } from "./workbench.js";

/** @import { Model } from "./answers.js" */
/** @import { Call } from "./api.js" */
/** @import { PairExample } from "./proteins.js" */
/** @import { Task } from "./workbench.js" */

/**
 * The proteins in a field. A sequence pasted without a header is given one.
 * @param {FileField} field
 * @param {string} request What to say if there are none.
 */
function proteinsIn(field, request) {
  const part = required(field, field.part, request);
  const isBare = typeof part === "string" && /^[\d\s]*([a-z]{10} ?){3}/i.test(part);
  return isBare ? `>pasted\n${part}` : part;
}

/** @returns {Task} */
export function screenTask() {
  const baits = new FileField({
    name: "baits",
    label: "Your proteins (the baits)",
    hint: "One or more: identifiers that the model knows, or sequences as FASTA.",
    pastable: true,
  });
  const sequences = new FileField({
    name: "sequences",
    label: "Candidate sequences",
    hint: "FASTA, such as a whole proteome. Baits can be named by their identifiers in it.",
    pastable: true,
  });
  const against = new FileField({
    name: "against",
    label: "Candidate identifiers",
    hint: "Proteins that the model knows, one a line.",
    pastable: true,
  });
  const among = radios("Look for partners among", [
    { value: "model", label: "The model’s proteins" },
    { value: "sequences", label: "My own sequences", reveals: sequences.element },
    { value: "against", label: "A list of identifiers", reveals: against.element },
    { value: "baits", label: "The baits themselves" },
  ]);
  const top = new Field(
    { name: "top", label: "How many hits?" },
    h("input", { type: "number", min: "1", value: "100" }),
  );
  const perBait = checkbox("That many for each bait");
  const skipTraining = checkbox("Leave out the pairs that the model was trained on");
  const prior = priorField("Few, as is usual in a screen");
  const more = [top, perBait, skipTraining, prior].map(({ element }) => element);
  // A browser cannot point at an invalid field inside a closed section.
  top.control.oninvalid = () => top.showError("Give a whole number, 1 or more.");

  /**
   * @param {Model} model
   * @returns {Call}
   */
  function call(model) {
    const given = proteinsIn(baits, "Paste a protein, or choose a file of them.");
    const request = "Paste the candidates, or choose a file of them.";
    const candidates = {
      model: () => ({}),
      sequences: () => ({ sequences: proteinsIn(sequences, request) }),
      against: () => ({ against: proteinsIn(against, request) }),
      baits: () => ({ against: given }),
    }[among.value()]();
    return {
      path: modelPath(model, "screen"),
      parts: { baits: given, ...candidates },
      options: {
        top: top.text,
        per_bait: perBait.option(),
        skip_training: skipTraining.option(),
        prior: prior.text,
      },
    };
  }

  return {
    id: "screen",
    title: "Find partners",
    question: "Which proteins might these bind?",
    kind: "interaction",
    action: "Find partners",
    inputs: [
      baits.element,
      among.element,
      sequences.element,
      against.element,
      disclosure("More options", ...more),
    ],
    fields: [baits, sequences, against, top, prior],
    call,
    async example(model, watch) {
      /** @type {PairExample} */
      const { pairs } = await exampleOf(model, watch);
      baits.setText(pairs[0]?.a.id ?? "");
      among.choose("model");
      return call(model);
    },
    blame({ message, faults }) {
      if (/^top\b/.test(message)) return top;
      const name = /^protein "(.*?)"/.exec(faults[0]?.record ?? "")?.[1];
      if (!name) return undefined;
      // The server names the protein but not its list, and only pasted text can be searched here.
      const lists = [baits, sequences, against].filter(({ element }) => !element.hidden);
      const files = lists.filter(({ part }) => part instanceof File);
      const pasted = lists.find(({ part }) => typeof part === "string" && part.includes(name));
      return pasted ?? (files.length > 1 ? undefined : (files[0] ?? baits));
    },
    answer: async (call, watch) => screenResults(call, await ask(call, watch)),
  };
}

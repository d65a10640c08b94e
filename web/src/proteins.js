/** What the forms for pairs and for screens share. */

import { selectField } from "./fields.js";
import { oneIn } from "./words.js";

/** @typedef {{pairs: {a: {id: string}, b: {id: string}}[]}} PairExample */

/**
 * Tells a pasted name from residues. Any run of ten letters would pass for a sequence, "Calmodulin"
 * too, so a short word is one only when it has the usual twenty letters, all in one case.
 * @param {string} text
 */
export function isIdentifier(text) {
  if (!/^[^\s>]{1,40}$/.test(text)) return false;
  if (text.length > 24) return /[\d_|:]/.test(text);
  const isOneCase = text === text.toUpperCase() || text === text.toLowerCase();
  return !(isOneCase && /^[ACDEFGHIKLMNPQRSTVWY*-]{10,}$/i.test(text));
}

/** @param {string} usual What the server assumes when it is told nothing. */
export function priorField(usual) {
  /** @type {[string, string][]} */
  const shares = [0.5, 0.1, 0.01, 0.001].map((share) => [String(share), `About ${oneIn(share)}`]);
  const wording = {
    name: "prior",
    label: "How many of your candidate pairs do you expect to be real?",
    hint: "Probabilities depend on it. Among pairs picked at random, real ones are rare.",
  };
  return selectField(wording, [["", usual], ...shares]);
}

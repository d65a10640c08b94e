/** Numbers and labels as people read them. */

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/**
 * A share, which rounding never turns into "all" or "none".
 * @param {number | null} share
 */
export function percent(share) {
  if (share === null) return "not measured";
  if (share > 0.99 && share < 1) return ">99%";
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/**
 * A probability, which is never a certainty.
 * @param {number} probability
 */
export function chance(probability) {
  return percent(Math.min(Math.max(probability, 1e-6), 1 - 1e-6));
}

/** @param {number | null} value Null stands for infinity, as it does in answers. */
export function decimal(value) {
  return value === null ? "∞" : value.toFixed(3);
}

/** @param {number} share */
export function oneIn(share) {
  const whole = Math.round(1 / share);
  return Math.abs(whole * share - 1) < 0.01 ? `1 in ${count(whole)}` : percent(share);
}

/**
 * Ends a message with a full stop, unless it has its own ending.
 * @param {string} text
 */
export function sentence(text) {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/**
 * Long names without the start and the end that they all share, as paths to files do. Cut short
 * with those, they would all look alike.
 * @param {string[]} names
 */
export function distinctParts(names) {
  if (new Set(names).size < 2 || names.every((name) => name.length <= 20)) return names;
  const words = names.map((name) => name.split(/([/._ -])/));
  /** @param {number} place */
  const agreeAt = (place) =>
    words.every((own) => own.length > 1 && own.at(place) === words[0]?.at(place));
  while (agreeAt(0)) for (const own of words) own.shift();
  while (agreeAt(-1)) for (const own of words) own.pop();
  return words.map((own) => own.join(""));
}

/** A call as a command for bash or zsh. Users' text stays data, and the key is never in it. */

import { addressOf, partsOf } from "./api.js";

/** @import { Call } from "./api.js" */

/** Linux refuses an argument past 128 KiB, so longer text goes through the shell's own printf. */
const LONGEST_ARGUMENT = 30_000;

/**
 * @param {Call} call
 * @param {boolean} needsKey
 */
export function curlCommand(call, needsKey) {
  const curl = needsKey ? 'curl -sS -H "Authorization: Bearer $RESIDUA_API_KEY"' : "curl -sS";
  const words = [`${curl} ${quoted(addressOf(call))}`];
  if (call.json) words.push("-H 'Content-Type: application/json'");
  if (call.exampleAt) {
    words[0] = `${curl} ${quoted(addressOf({ path: call.exampleAt }))} |\n  ${words[0]}`;
    words.push("--data-binary @-");
  } else if (call.json) {
    const text = JSON.stringify(call.json);
    words.push(`--data-binary ${text.length > LONGEST_ARGUMENT ? piped(text) : quoted(text)}`);
  }
  words.push(...partsOf(call).map(([name, part]) => formPart(name, part)));
  return words.join(" \\\n  ");
}

/**
 * @param {string} name
 * @param {File | string} part
 */
function formPart(name, part) {
  if (part instanceof File) {
    // curl has its own quotes, without which it would read a comma or semicolon as syntax.
    return `-F ${quoted(`${name}=@"./${part.name.replace(/["\\]/g, "\\$&")}"`)}`;
  }
  if (part.length > LONGEST_ARGUMENT) return `-F ${name}=${piped(part)}`;
  // Unlike -F, this never takes text that starts with @ or < for a file to upload.
  return `--form-string ${quoted(`${name}=${part}`)}`;
}

/** @param {string} text */
function piped(text) {
  return `@<(printf %s ${quoted(text)})`;
}

/**
 * One shell word. Control characters are spelled out, since a terminal acts on pasted ones.
 * @param {string} text
 */
function quoted(text) {
  if (!/\p{Cc}/u.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  /** @param {string} character */
  const spelled = (character) =>
    ({ "\n": "\\n", "\t": "\\t" })[character] ??
    [...new TextEncoder().encode(character)]
      .map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`)
      .join("");
  return `$'${text.replace(/[\p{Cc}'\\!]/gu, spelled)}'`;
}

/** What every answer has around it: a heading, ways to take it away, and its warnings. */

import { Activity } from "./activity.js";
import { send, TSV } from "./api.js";
import { faultList } from "./blame.js";
import { curlCommand } from "./curl.js";
import { button, disclosure, fill, h, list, save } from "./dom.js";
import { currentKey } from "./key.js";
import { counted, sentence } from "./words.js";

/** @import { Answer } from "./answers.js" */
/** @import { Call } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * @param {Call} call What was asked.
 * @param {Answer} answer
 * @param {Child[]} content
 */
export function results(call, { model, warnings, skipped = [] }, ...content) {
  const activity = new Activity();
  const message = h("div");

  // The server writes the file, so that it is the very one that the command line gives.
  async function download() {
    fill(message);
    try {
      await activity.run(async (watch) => {
        save(await send(call, TSV, watch), `residua-${model.name}.tsv`);
      });
    } catch (error) {
      const detail = sentence(/** @type {Error} */ (error).message);
      fill(message, h("p", { className: "error", role: "alert" }, detail));
    }
  }

  const copy = () => showCommand(call, message);
  return h(
    "section",
    { className: "panel results", ariaLabel: "Results", tabIndex: -1 },
    h(
      "div",
      { className: "bar" },
      h("h2", {}, `Results from ${model.name}`),
      h(
        "div",
        { className: "actions" },
        button("Download TSV", download),
        button("Copy as curl", copy),
      ),
    ),
    activity.element,
    message,
    (warnings.length > 0 || skipped.length > 0) &&
      h(
        "div",
        { className: "notice" },
        list(warnings.map(sentence)),
        skipped.length > 0 &&
          disclosure(`${counted(skipped.length, "record")} left out`, faultList(skipped)),
      ),
    ...content,
  );
}

/**
 * Shows the command as well as copying it: over plain HTTP a page has no clipboard.
 * @param {Call} call
 * @param {HTMLElement} place
 */
async function showCommand(call, place) {
  const needsKey = currentKey() !== null;
  const value = curlCommand(call, needsKey);
  const command = h("textarea", { value, readOnly: true, rows: 4, ariaLabel: "curl command" });
  const status = h("p", { className: "hint copied", role: "status" });
  fill(place, h("div", { className: "field" }, command, status));
  command.select();
  const isCopied = await navigator.clipboard?.writeText(value).then(
    () => true,
    () => false,
  );
  const hasFiles = Object.values(call.parts ?? {}).some((part) => part instanceof File);
  fill(
    status,
    isCopied ? "Copied. " : "Copy this command. ",
    hasFiles && "Run it in the folder that holds your files. ",
    needsKey && "It reads your key from RESIDUA_API_KEY.",
  );
}

/**
 * The place where the chosen row is explained.
 * @template Row
 * @param {Row} first
 * @param {(row: Row) => Child[]} explain
 */
export function explainer(first, explain) {
  const element = h("section", { className: "detail", ariaLabel: "Details" }, ...explain(first));
  /** @param {Row} row */
  const show = (row) => {
    fill(element, ...explain(row));
    element.firstElementChild?.scrollIntoView({ block: "nearest" });
  };
  return { element, show };
}

/**
 * A label, which its words and not only its colour tell from the others.
 * @param {string} text
 * @param {"positive" | "neutral" | "caution"} tone
 */
export function badge(text, tone) {
  return h("span", { className: `badge ${tone}` }, text);
}

/**
 * A table of results to sort, search and page through. Only one page is ever in the document, so
 * drawing costs the same for 100,000 rows as for ten.
 */

import { button, fill, h } from "./dom.js";
import { count } from "./words.js";

/** @import { Child } from "./dom.js" */

const PAGE_ROWS = 10;
const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} key What it sorts by.
 * @property {(row: Row) => Child} [cell] What it shows, if not its key.
 */

/**
 * Each row's place in a column. Comparing names is slow, so each distinct one is ranked once.
 * @param {(string | number)[]} keys
 * @returns {number[]}
 */
function ranks(keys) {
  if (typeof keys[0] === "number") return keys.map(Number);
  const names = [...new Set(keys)].map(String).sort(ALPHABET.compare);
  const rankOf = new Map(names.map((name, rank) => [name, rank]));
  return keys.map((key) => rankOf.get(String(key)) ?? 0);
}

/**
 * @template Row
 * @param {object} contents
 * @param {string} contents.name What the rows are.
 * @param {Row[]} contents.rows
 * @param {Column<Row>[]} contents.columns
 * @param {(row: Row) => string} contents.title A row's name, which searches look in.
 * @param {(row: Row) => void} contents.onChoose
 */
export function resultTable({ name, rows, columns, title, onChoose }) {
  let sorted = rows.map((row, index) => ({ row, index }));
  let found = sorted;
  let start = 0;
  let chosen = 0;

  const body = h("tbody");
  const position = h("span", { role: "status" });
  const search = h("input", { type: "search", oninput: filter });
  const previous = button("Previous", () => turnTo(start - PAGE_ROWS));
  const next = button("Next", () => turnTo(start + PAGE_ROWS));
  const alignments = columns.map(({ key }) =>
    rows[0] && typeof key(rows[0]) === "number" ? "number" : "",
  );
  const headings = columns.map((column, place) => {
    const sorter = button(column.title, () => sort(column, heading));
    const heading = h("th", { scope: "col", className: alignments[place] }, sorter);
    return heading;
  });

  /**
   * @param {Column<Row>} column
   * @param {HTMLElement} heading
   */
  function sort(column, heading) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const rank = ranks(rows.map(column.key));
    sorted = sorted.toSorted((a, b) => sign * ((rank[a.index] ?? 0) - (rank[b.index] ?? 0)) || 0);
    filter();
  }

  function filter() {
    const sought = search.value.trim().toLowerCase();
    found = sought ? sorted.filter(({ row }) => title(row).toLowerCase().includes(sought)) : sorted;
    start = 0;
    draw();
  }

  /** @param {number} row */
  function turnTo(row) {
    if (row < 0 || row >= found.length) return;
    start = row;
    draw();
  }

  /** @param {{row: Row, index: number}} entry */
  function line({ row, index }) {
    const [first, ...others] = columns.map(({ key, cell }) =>
      cell ? cell(row) : String(key(row)),
    );
    const opener = h("button", { type: "button", title: `Explain ${title(row)}` }, first);
    const element = h(
      "tr",
      { ariaCurrent: index === chosen ? "true" : null },
      h("th", { scope: "row", className: alignments[0] }, opener),
      ...others.map((cell, place) => h("td", { className: alignments[place + 1] }, cell)),
    );
    // The button is for keyboards: its clicks arrive here too.
    element.onclick = () => {
      chosen = index;
      for (const other of body.rows) other.ariaCurrent = other === element ? "true" : null;
      onChoose(row);
    };
    return element;
  }

  function draw() {
    const end = Math.min(start + PAGE_ROWS, found.length);
    fill(body, ...found.slice(start, end).map(line));
    position.textContent =
      end > 0 ? `${count(start + 1)}–${count(end)} of ${count(found.length)}` : "Nothing matches";
    // A button that is truly disabled would drop the keyboard's focus.
    previous.ariaDisabled = String(start === 0);
    next.ariaDisabled = String(end === found.length);
  }

  draw();
  const table = h("table", { ariaLabel: name }, h("thead", {}, h("tr", {}, ...headings)), body);
  const isLong = rows.length > PAGE_ROWS;
  return h(
    "div",
    { className: "result-table" },
    h(
      "div",
      { className: "bar" },
      h("p", { className: "hint" }, "Choose a row to see its evidence, or a heading to sort."),
      isLong && h("label", {}, "Find ", search),
    ),
    h("div", { className: "scroll" }, table),
    isLong && h("div", { className: "pager" }, position, previous, next),
  );
}

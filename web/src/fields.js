/** The inputs of a form, each able to show its own error. */

import { button, fill, h, uniqueId } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Wording
 * @property {string} name What the API calls it.
 * @property {string} label
 * @property {string} [hint]
 */

/** @template {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */
export class Field {
  /**
   * @param {Wording} wording
   * @param {Control} control
   */
  constructor({ name, label, hint }, control) {
    this.name = name;
    this.control = control;
    this.label = h("label", { htmlFor: uniqueId() }, label);
    this.error = h("div", { className: "error", id: uniqueId(), role: "alert" });
    const help = h("p", { className: "hint", id: uniqueId() }, hint);
    control.id = this.label.htmlFor;
    control.setAttribute("aria-describedby", `${help.id} ${this.error.id}`);
    this.element = h("div", { className: "field" }, this.label, help, control, this.error);
    this.element.addEventListener("input", () => this.clearError());
  }

  get text() {
    return this.control.value.trim();
  }

  /** @param {string} text */
  setText(text) {
    this.control.value = text;
  }

  /** @param {Child[]} message */
  showError(...message) {
    fill(this.error, ...message);
    this.control.ariaInvalid = "true";
    this.element.closest("details")?.setAttribute("open", "");
    this.focus();
  }

  focus() {
    this.control.focus();
  }

  clearError() {
    fill(this.error);
    this.control.ariaInvalid = null;
  }
}

/** @typedef {Field<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>} AnyField */

function textArea() {
  return h("textarea", { rows: 4, spellcheck: false, autocapitalize: "off" });
}

/** @param {Wording} wording */
export function textField(wording) {
  return new Field(wording, textArea());
}

/**
 * @param {Wording} wording
 * @param {[value: string, label: string][]} choices
 */
export function selectField(wording, choices) {
  const options = choices.map(([value, label]) => h("option", { value }, label));
  return new Field(wording, h("select", {}, ...options));
}

/**
 * A file, chosen or dropped, or else pasted text.
 * @extends {Field<HTMLInputElement | HTMLTextAreaElement>}
 */
export class FileField extends Field {
  /** @param {Wording & {pastable?: boolean}} wording */
  constructor(wording) {
    const picker = h("input", { type: "file" });
    super(wording, wording.pastable ? textArea() : picker);
    if (wording.pastable) picker.ariaLabel = `File for: ${wording.label}`;
    this.picker = picker;
    this.remove = button("Remove", () => {
      this.setText("");
      this.clearError();
      this.focus();
    });
    this.remove.ariaLabel = `Remove the file for: ${wording.label}`;
    this.invitation = h("span", { className: "hint" }, "or drop one here");
    this.error.before(h("div", { className: "drop" }, picker, this.invitation, this.remove));
    picker.onchange = () => this.#showChoice();
    this.#acceptDrops();
    this.#showChoice();
  }

  /** @returns {File | string} Empty when there is neither a file nor text. */
  get part() {
    return this.picker.files?.[0] ?? this.text;
  }

  /** @param {string} text */
  setText(text) {
    this.picker.value = "";
    super.setText(text);
    this.#showChoice();
  }

  focus() {
    (this.control.hidden ? this.picker : this.control).focus();
  }

  #showChoice() {
    const hasFile = this.part instanceof File;
    this.remove.hidden = !hasFile;
    this.invitation.hidden = hasFile;
    this.control.hidden = hasFile && this.control !== this.picker;
  }

  #acceptDrops() {
    const { element } = this;
    element.ondragover = (event) => element.classList.toggle("over", carriesFiles(event));
    element.ondragleave = () => element.classList.remove("over");
    element.ondrop = (event) => {
      element.classList.remove("over");
      const files = event.dataTransfer?.files;
      if (!files?.length) return;
      if (files.length > 1) return this.showError("Drop one file at a time.");
      this.picker.files = files;
      this.clearError();
      this.#showChoice();
    };
  }
}

/** @param {DragEvent} event */
function carriesFiles(event) {
  return event.dataTransfer?.types.includes("Files") === true;
}

/** Lets fields take dropped files, and keeps a file that misses them from replacing the page. */
export function catchDroppedFiles() {
  window.ondragover = window.ondrop = (event) => {
    if (carriesFiles(event)) event.preventDefault();
  };
}

/**
 * Radio buttons, each with the fields that only it needs.
 * @template {string} Value
 * @param {string} legend
 * @param {{value: Value, label: Child, reveals?: HTMLElement}[]} choices
 */
export function radios(legend, choices) {
  const name = uniqueId();
  const inputs = choices.map(({ value }) => h("input", { type: "radio", name, value }));
  const labels = choices.map(({ label }, index) => h("label", {}, inputs[index], label));
  const element = h("fieldset", { className: "choices" }, h("legend", {}, legend), ...labels);
  const value = () => /** @type {Value} */ (inputs.find((input) => input.checked)?.value);
  /** @param {string | undefined} chosen */
  const choose = (chosen) => {
    for (const input of inputs) input.checked = input.value === chosen;
    for (const { value, reveals } of choices) if (reveals) reveals.hidden = value !== chosen;
  };
  element.addEventListener("change", () => choose(value()));
  choose(choices[0]?.value);
  return { element, value, choose };
}

/** @param {string} label */
export function checkbox(label) {
  const input = h("input", { type: "checkbox" });
  return {
    element: h("label", { className: "check" }, input, label),
    /** As a query parameter. */
    option: () => (input.checked ? "true" : ""),
  };
}

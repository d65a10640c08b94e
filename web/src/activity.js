/** Shows one piece of long work at a time: its stage, how long it has taken, and a way to stop it. */

import { button, h } from "./dom.js";

/** @import { Watch } from "./api.js" */

export class Activity {
  /** @type {AbortController | undefined} */
  #running;
  #bar = h("progress", { ariaLabel: "Progress" });
  #stage = h("span", { role: "status" });
  #clock = h("span", { className: "hint" });
  #cancel = button("Cancel", () => {
    this.stop();
    this.#stage.textContent = "Cancelled.";
  });
  element = h("div", { className: "activity" }, this.#bar, this.#stage, this.#clock, this.#cancel);

  constructor() {
    this.stop();
  }

  /**
   * Runs `work` in place of any that is running. Work that was stopped ends without an error.
   * @param {(watch: Watch) => Promise<void>} work
   */
  async run(work) {
    this.stop();
    const running = new AbortController();
    this.#running = running;
    this.#show(true);
    this.#report("Working");
    const start = performance.now();
    const ticker = setInterval(() => {
      this.#clock.textContent = `${Math.round((performance.now() - start) / 1000)} s`;
    }, 1000);
    try {
      await work({ signal: running.signal, report: (stage, share) => this.#report(stage, share) });
    } catch (error) {
      if (!running.signal.aborted) throw error;
    } finally {
      clearInterval(ticker);
      if (!running.signal.aborted) this.stop();
    }
  }

  stop() {
    this.#running?.abort();
    this.#stage.textContent = this.#clock.textContent = "";
    this.#show(false);
  }

  /** @param {boolean} isBusy */
  #show(isBusy) {
    this.#bar.hidden = this.#cancel.hidden = !isBusy;
  }

  /**
   * @param {string} stage
   * @param {number} [share] Not finite when the total is unknown.
   */
  #report(stage, share = Number.NaN) {
    if (this.#stage.textContent !== `${stage}…`) this.#stage.textContent = `${stage}…`;
    if (Number.isFinite(share)) this.#bar.value = share;
    else this.#bar.removeAttribute("value");
  }
}

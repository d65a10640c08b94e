/** Figures. The server draws each as SVG, with the library that draws its reports. */

import { send } from "./api.js";
import { button, fill, h, save } from "./dom.js";

/**
 * What to draw, as `src/server/page/plot.rs` reads it. A `colour` is a place in the palette, or
 * null for grey.
 * @typedef {{name: string, value: number | null, colour: number | null}} Bar
 * @typedef {{name: string, x: number, y: number, colour: number | null}} Node
 * @typedef {{bars: {axis: string, bars: Bar[]}}
 *   | {heat_map: {rows: string[], columns: string[], shares: number[][]}}
 *   | {network: {nodes: Node[], links: [number, number][]}}} Chart
 */

const [NARROWEST, WIDEST] = [280, 900];

/**
 * A figure that is drawn once it is on the page, and again when its width changes.
 * @param {object} wording
 * @param {string} wording.title
 * @param {string} wording.caption
 * @param {string} wording.fileName Without its extension.
 * @param {Chart} chart
 */
export function figure({ title, caption, fileName }, chart) {
  const frame = h("div", { className: "frame" });
  const download = h("span");
  let drawnWidth = 0;
  /** @type {AbortController | undefined} */
  let drawing;

  /** @param {number} width */
  async function draw(width) {
    drawnWidth = width;
    drawing?.abort();
    drawing = new AbortController();
    const { signal } = drawing;
    try {
      const call = { path: "page/plot", json: { width, chart } };
      const svg = await send(call, "image/svg+xml", { signal });
      // As an image, an SVG can run nothing, whatever is in it.
      const image = h("img", { src: URL.createObjectURL(svg), alt: title });
      image.onload = () => URL.revokeObjectURL(image.src);
      fill(frame, image);
      const saver = button("Download SVG", () => save(svg, `${fileName}.svg`), "quiet");
      saver.ariaLabel = `Download SVG: ${title}`;
      fill(download, saver);
    } catch (error) {
      if (signal.aborted) return;
      const message = `This figure was not drawn: ${/** @type {Error} */ (error).message}`;
      const retry = button("Try again", () => draw(width));
      fill(frame, h("div", { className: "error" }, h("p", {}, message), retry));
    }
  }

  new ResizeObserver(() => {
    const width = Math.min(Math.max(frame.clientWidth, NARROWEST), WIDEST);
    if (frame.clientWidth > 0 && Math.abs(width - drawnWidth) > 40) draw(width);
  }).observe(frame);

  return h(
    "figure",
    {},
    h("div", { className: "bar" }, h("h3", {}, title), download),
    frame,
    h("figcaption", {}, caption),
  );
}

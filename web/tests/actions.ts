/** Finding and using the parts of the page, by the names that a user sees. */

import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page } from "@playwright/test";

export const press = (page: Page | Locator, name: string) =>
  page.getByRole("button", { name, exact: true }).click();

export const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

export const results = (page: Page) => page.getByRole("region", { name: "Results" });

export const details = (page: Page) => page.getByRole("region", { name: "Details" });

export const rows = (page: Page, table: string) =>
  page.getByRole("table", { name: table }).locator("tbody tr");

export const file = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

/** Waits until every figure on the page has been drawn and decoded. */
export async function figuresDrawn(page: Page, count: number) {
  const drawn = (images: HTMLImageElement[]) => images.filter((image) => image.naturalWidth).length;
  await expect.poll(() => page.locator("figure img").evaluateAll(drawn)).toBe(count);
}

/** The text of the file that a button downloads. */
export async function download(page: Page, button: string) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFile(await saved.path(), "utf8");
}

export async function copiedCommand(page: Page) {
  await press(page, "Copy as curl");
  await expect(page.getByText("Copied.")).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { box, copiedCommand, details, figuresDrawn, file, press, rows } from "./actions.js";
import { fasta, matrix, protein } from "./data.js";
import { expect, test } from "./fixtures.js";
import { residua } from "./servers.js";

/** No axe-core finding, and nothing wider than the window. Leaves a picture in test-results/. */
async function inspect(page: Page, state: string) {
  await page.screenshot({ path: test.info().outputPath(`${state}.png`), fullPage: true });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const findings = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
  expect.soft(findings, state).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, state).toBeLessThanOrEqual(0);
}

for (const width of [390, 1440]) {
  test(`${width} pixels suit every flow`, async ({ page, request, keep }) => {
    await page.setViewportSize({ width, height: 900 });
    await page.goto("");
    await press(page, "Try an example");
    await figuresDrawn(page, 1);
    await inspect(page, "pair");

    await page.getByLabel("Many pairs").check();
    await box(page, "Pair table").fill("p1 p2\np1 absent\np2 lost\np2 p3");
    const sequences = file("proteins.fasta", fasta(["p1", "p2", "p3"]));
    await page.getByLabel("File for: Sequences", { exact: true }).setInputFiles(sequences);
    await press(page, "Predict");
    await page.getByText("See the faulty records").click();
    await inspect(page, "error");
    await press(page, "Go on without the faulty records");
    await figuresDrawn(page, 1);
    await copiedCommand(page);
    await inspect(page, "pairs");

    await page.getByRole("radio", { name: "Find partners" }).check();
    await page.getByText("More options").click();
    await press(page, "Try an example");
    await figuresDrawn(page, 2);
    await inspect(page, "screen");

    await page.goto("#model=leukemia");
    const names = ["noise", ...Array.from({ length: 11 }, (_, index) => `synthetic-${index + 1}`)];
    const table = file("samples.tsv", await matrix(request, names));
    await page.getByLabel("Expression table", { exact: true }).setInputFiles(table);
    await press(page, "Classify");
    await figuresDrawn(page, 3);
    await inspect(page, "profiles");

    await page.goto(await keep(residua([], "a-key")));
    await expect(page.getByRole("dialog")).toBeVisible();
    await inspect(page, "key");
  });
}

test("a screen can be run and read with the keyboard alone", async ({ page }) => {
  async function tabTo(target: Locator) {
    await target.waitFor();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    throw new Error(`Tab never reaches ${target}`);
  }
  const activate = async (name: string) => {
    await tabTo(page.getByRole("button", { name, exact: true }));
    await page.keyboard.press("Enter");
  };

  await page.goto("");
  await tabTo(page.getByRole("radio", { name: "Test protein pairs" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(page.getByRole("combobox", { name: "Model" }));
  await page.keyboard.press("ArrowDown");
  await expect(page).toHaveURL(/#task=screen&model=human$/);
  await tabTo(box(page, "Your proteins (the baits)"));
  await page.keyboard.insertText(protein(1));
  await activate("Find partners");
  await activate("Score");
  await expect(rows(page, "Hits").first().getByRole("button")).toHaveText("100");
  await activate("99");
  const partner = await rows(page, "Hits").nth(1).getByRole("cell").nth(1).innerText();
  await expect(details(page)).toContainText(`pasted and ${partner}`);
  await activate("Next");
  await expect(page.getByText("11–20 of 100")).toBeVisible();
});

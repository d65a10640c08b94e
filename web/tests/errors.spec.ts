import { utimes, writeFile } from "node:fs/promises";
import { box, file, press, results, rows } from "./actions.js";
import { fasta, protein } from "./data.js";
import { expect, test } from "./fixtures.js";

test("an error stands beside the protein at fault, until it is edited", async ({ page }) => {
  await page.goto("");
  await press(page, "Predict");
  await expect(box(page, "Protein A")).toHaveAccessibleDescription(/Paste a sequence/);
  await box(page, "Protein A").fill(protein(1));
  await box(page, "Protein B").fill(`${protein(2, 40)}?${protein(3)}`);
  await press(page, "Predict");
  await expect(box(page, "Protein B")).toHaveAccessibleDescription(/'\?' at position 41/);
  await expect(box(page, "Protein B")).toBeFocused();
  await expect(page.locator("[aria-invalid]")).toHaveCount(1);
  await box(page, "Protein B").fill(protein(2));
  await expect(page.locator("[aria-invalid]")).toHaveCount(0);
});

test("a protein's name is not mistaken for a short sequence", async ({ page }) => {
  await page.goto("");
  await box(page, "Protein A").fill(protein(1, 12));
  for (const name of ["Calmodulin", "CALMODULIN", "Transferrin"]) {
    await box(page, "Protein B").fill(name);
    await press(page, "Predict");
    await expect(box(page, "Protein B")).toHaveAccessibleDescription(new RegExp(`"${name}"`));
  }
});

test("faulty records can be left out, and are then listed", async ({ page }) => {
  await page.goto("");
  await page.getByLabel("Many pairs").check();
  await box(page, "Pair table").fill("p1 p2\np1 absent\np2 p3");
  await box(page, "Sequences").fill(fasta(["p1", "p2", "p3"]));
  await press(page, "Predict");
  await expect(box(page, "Pair table")).toHaveAccessibleDescription(/line 2.*absent/);
  await press(page, "Go on without the faulty records");
  await expect(rows(page, "Pairs")).toHaveCount(2);
  await page.getByText("1 record left out").click();
  await expect(results(page).getByText(/^the pair on line 2.*absent/)).toBeVisible();
});

test("the wrong kind of file is blamed on its own field", async ({ page }) => {
  await page.goto("");
  await page.getByLabel("Many pairs").check();
  await box(page, "Pair table").fill("p1 p2");
  await box(page, "Sequences").fill("p1\tp2\n");
  await press(page, "Predict");
  await expect(box(page, "Sequences")).toHaveAccessibleDescription(/pasted text/);
});

test("an unknown candidate is blamed on the candidates", async ({ page }) => {
  await page.goto("#task=screen");
  await box(page, "Your proteins (the baits)").fill(protein(1));
  await page.getByLabel("A list of identifiers").check();
  await box(page, "Candidate identifiers").fill("ABSENT1");
  await press(page, "Find partners");
  await expect(box(page, "Candidate identifiers")).toHaveAccessibleDescription(/ABSENT1/);
});

test("a table is refused beside its field, or beside the option that helps", async ({ page }) => {
  await page.goto("#model=leukemia");
  const picker = page.getByLabel("Expression table", { exact: true });
  await picker.setInputFiles(file("few.tsv", "gene\ts1\nM27891_at\t5\nX95735_at\t7\n"));
  await press(page, "Classify");
  await expect(picker).toHaveAccessibleDescription(/7,?129/);

  await page.getByText("More options").click();
  await box(page, "The column of identifiers").fill("probe");
  await page.getByText("More options").click();
  await press(page, "Classify");
  await expect(box(page, "The column of identifiers")).toHaveAccessibleDescription(/"probe"/);
});

test("a file that was saved again must be chosen again", async ({ page }, info) => {
  const path = info.outputPath("edited.tsv");
  await writeFile(path, "gene\ts1\n");
  await page.goto("#model=leukemia");
  const picker = page.getByLabel("Expression table", { exact: true });
  await picker.setInputFiles(path);
  await press(page, "Classify");
  await expect(picker).toHaveAttribute("aria-invalid", "true");
  await writeFile(path, "gene\ts1\nM27891_at\t5\n");
  await utimes(path, 1e9, 1e9);
  await press(page, "Classify");
  await expect(picker).toHaveAccessibleDescription(/edited.tsv has changed/);
});

test("long work shows progress, and cancelling drops the request", async ({ page }) => {
  await page.route("**/screen?*", () => {});
  await page.goto("#task=screen");
  await Promise.all([page.waitForRequest("**/screen?*"), press(page, "Try an example")]);
  await expect(page.getByRole("progressbar")).toBeVisible();
  const [dropped] = await Promise.all([page.waitForEvent("requestfailed"), press(page, "Cancel")]);
  expect(dropped.url()).toContain("/screen");
  await expect(page.getByText("Cancelled.")).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.locator(".error:not(:empty)")).toHaveCount(0);
});

test("a server that fails is not blamed on the input", async ({ page }) => {
  await page.goto("");
  await page.route("**/predict", (route) => route.fulfill({ status: 502, body: "<h1>Bad</h1>" }));
  await press(page, "Try an example");
  await expect(page.getByText("answered with status 502")).toBeVisible();
  await page.route("**/predict", (route) => route.abort());
  await press(page, "Predict");
  await expect(page.getByText("The server did not answer")).toBeVisible();
  await expect(page.locator("[aria-invalid]")).toHaveCount(0);
});

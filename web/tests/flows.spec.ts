import { box, details, download, figuresDrawn, file, press, results, rows } from "./actions.js";
import { fasta, matrix, protein } from "./data.js";
import { expect, test } from "./fixtures.js";
import { proxy, site } from "./servers.js";

test("every model says what it is, and has an example that works", async ({ page, request }) => {
  const { models } = await (await request.get("v1/models")).json();
  expect(models.length).toBeGreaterThan(9);
  for (const model of models) {
    await page.goto(`#model=${model.name}`);
    const card = page.getByRole("complementary");
    await expect(card).toContainText(model.description.replace(/\.$/, ""));
    await expect(card).toContainText(model.source);
    await expect(card).toContainText(/How often it is right.*\d\d%/);
    if (!model.available) {
      await expect(card).toContainText(model.remedy);
      await expect(page.getByRole("button", { name: "Try an example" })).toBeDisabled();
      continue;
    }
    await press(page, "Try an example");
    await expect(results(page)).toContainText(`Results from ${model.name}`);
    const origin = model.kind === "expression" ? "Synthetic example" : "in the training data";
    await expect(results(page)).toContainText(origin);
  }
});

test("two pasted sequences get the API's answer, with its evidence", async ({ page, request }) => {
  const [a, b] = [protein(1), protein(2)];
  const answer = await request.post("v1/models/yeast/predict", { data: { pairs: [{ a, b }] } });
  const [expected] = (await answer.json()).predictions;
  await page.goto("");
  await box(page, "Protein A").fill(`>bait from a plasmid\n${a.toLowerCase()}*`);
  await box(page, "Protein B").fill(b);
  await press(page, "Predict");
  await expect(details(page)).toContainText("bait and Sequence B");
  const figures = details(page).getByRole("definition");
  await expect(figures.nth(1)).toHaveText(expected.residuals.interacting.toFixed(3));
  await expect(figures.nth(2)).toHaveText(expected.residuals.non_interacting.toFixed(3));
  const shown = Number.parseFloat(await figures.first().innerText());
  expect(Math.abs(shown - 100 * expected.probabilities.interacting)).toBeLessThanOrEqual(0.5);
  await expect(details(page)).toContainText("seen neither protein");
  await expect(rows(page, "Evidence")).toHaveCount(expected.evidence.length);
  await expect(rows(page, "Evidence").first()).toContainText(expected.evidence[0].a);

  await page.getByLabel("Model", { exact: true }).selectOption("human");
  await expect(results(page)).toHaveCount(0);
});

test("dropped files give a table to sort, search and download", async ({ page, request }) => {
  const names = Array.from({ length: 13 }, (_, index) => `p${index}`);
  const pairs = file(
    "pairs.csv",
    names
      .slice(1)
      .map((name) => `${name},p0\n`)
      .join(""),
  );
  const sequences = file("proteins.fasta", fasta(names));
  await page.goto("");
  await page.getByLabel("Many pairs").check();
  for (const [label, { name, buffer }] of [
    ["Pair table", pairs],
    ["Sequences", sequences],
  ] as const) {
    const dataTransfer = await page.evaluateHandle(
      ({ name, text }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      { name, text: buffer.toString() },
    );
    await box(page, label).dispatchEvent("drop", { dataTransfer });
  }
  await press(page, "Predict");
  await expect(results(page)).toContainText("1–10 of 12");
  await press(page, "Protein A");
  await press(page, "Protein A");
  await expect(rows(page, "Pairs").first()).toContainText("p12");
  await press(page, "Next");
  await expect(rows(page, "Pairs")).toHaveText([/p2p0/, /p1p0/]);
  await page.getByRole("searchbox").fill("P7");
  await expect(rows(page, "Pairs")).toHaveCount(1);
  await rows(page, "Pairs").click();
  await expect(details(page)).toContainText("p7 and p0");

  const table = await request.post("v1/models/yeast/predict", {
    multipart: { pairs, sequences },
    headers: { accept: "text/tab-separated-values" },
  });
  expect(await download(page, "Download TSV")).toBe(await table.text());
});

test("a bait is screened against the model's proteins, and drawn as a network", async ({
  page,
}) => {
  await page.goto("#task=screen");
  await press(page, "Try an example");
  await expect(results(page)).toContainText("100 hits, ranked by score");
  const cells = await rows(page, "Hits").locator("td:last-child").allInnerTexts();
  expect(cells.map(Number)).toEqual(cells.map(Number).toSorted((a, b) => b - a));
  await figuresDrawn(page, 2);
  const svg = await download(page, "Download SVG: Network of the best 25 hits");
  expect(svg.match(/<circle/g)).toHaveLength(26);
  expect(svg).toContain(await box(page, "Your proteins (the baits)").inputValue());
});

test("a set is screened against itself, and against another", async ({ page }) => {
  await page.goto("#task=screen");
  await box(page, "Your proteins (the baits)").fill(fasta(["sp|X1|ONE_TEST", "a2", "a3", "a4"]));
  await page.getByLabel("The baits themselves").check();
  await press(page, "Find partners");
  await expect(rows(page, "Hits")).toHaveCount(6);
  expect(await download(page, "Download SVG: Network of the best 6 hits")).toContain("ONE_TEST");

  await box(page, "Your proteins (the baits)").fill(protein(9));
  await page.getByLabel("My own sequences").check();
  const candidates = file("candidates.fasta", fasta(["b1", "b2", "b3"]));
  await page.getByLabel("File for: Candidate sequences", { exact: true }).setInputFiles(candidates);
  await press(page, "Find partners");
  await expect(rows(page, "Hits")).toHaveText([/pastedb\d/, /pastedb\d/, /pastedb\d/]);
});

test("samples are labelled and plotted, and unclassified is explained", async ({
  page,
  request,
}) => {
  await page.goto("#model=leukemia");
  const table = file("samples.tsv", await matrix(request, ["first", "second", "noise"]));
  await page.getByLabel("Expression table", { exact: true }).setInputFiles(table);
  await press(page, "Classify");
  await expect(rows(page, "Samples")).toHaveText([
    /firstALL.*100%Yes/,
    /secondAML.*100%Yes/,
    /noiseunclassifiedunknown100%No/,
  ]);
  await expect(results(page)).toContainText("not for diagnosis");
  await expect(results(page)).toContainText("is not a tumour type");
  await expect(results(page)).not.toContainText("Synthetic");
  await press(page, "noise");
  await expect(details(page)).toContainText("The model gives it no label");
  await figuresDrawn(page, 3);
  expect(await download(page, "Download SVG: Samples by class")).toContain("second");
  expect(await download(page, "Download SVG: Sparse coefficients")).toContain("AML");
});

test("the heat map tells apart samples that are named by long paths", async ({ page, request }) => {
  await page.goto("#model=leukemia");
  const names = ["left", "right"].map((side) => `/data/run-7/aligned/${side}.sorted.markdup.bam`);
  const table = file("counts.tsv", await matrix(request, names));
  await page.getByLabel("Expression table", { exact: true }).setInputFiles(table);
  await press(page, "Classify");
  const svg = await download(page, "Download SVG: Samples by class");
  expect(svg).toMatch(/>\s*left\s*</);
  expect(svg).toMatch(/>\s*right\s*</);
});

test("everything works under a proxy's path prefix", async ({ page, server, keep }) => {
  const portal = await keep(site(proxy("/tools/residua/", server)));
  const missing: string[] = [];
  page.on("response", (response) => response.ok() || missing.push(response.url()));
  await page.goto(`${portal}tools/residua/#task=profiles`);
  await press(page, "Try an example");
  await figuresDrawn(page, 3);
  expect(await download(page, "Download TSV")).toMatch(/^sample\tlabel/);
  expect(missing).toEqual([]);
});

test("100,000 rows are sorted with only a page of them drawn", async ({
  page,
  request,
  server,
  keep,
}) => {
  // One real prediction stands for them all, to spare the server 100,000 solves.
  const data = { pairs: [{ a: protein(1), b: protein(2) }] };
  const answer = await (await request.post("v1/models/yeast/predict", { data })).json();
  const [one] = answer.predictions;
  answer.predictions = Array.from({ length: 100_000 }, (_, row) => ({
    ...one,
    id: String(row + 1),
    a: `p${(row * 7919) % 100_000}`,
    evidence: one.evidence.slice(0, 1),
  }));
  const onward = proxy("/", server);
  const mock = site((incoming, outgoing) =>
    incoming.url?.endsWith("/predict")
      ? outgoing.end(JSON.stringify(answer))
      : onward(incoming, outgoing),
  );
  await page.goto(await keep(mock));
  await press(page, "Try an example");
  await expect(results(page)).toContainText("1–10 of 100,000");
  await press(page, "Protein A");
  await press(page, "Protein A");
  await expect(rows(page, "Pairs").first()).toContainText("p99999");
  await expect(rows(page, "Pairs")).toHaveCount(10);
});

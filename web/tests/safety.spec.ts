import { execFileSync } from "node:child_process";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import {
  box,
  copiedCommand,
  details,
  download,
  figuresDrawn,
  file,
  press,
  results,
  rows,
} from "./actions.js";
import { fasta, MARKUP, matrix, protein } from "./data.js";
import { expect, test } from "./fixtures.js";
import { residua, site } from "./servers.js";

const KEY = "a-key-for-this-test";

function shell(command: string, cwd?: string) {
  const env = { PATH: process.env.PATH, RESIDUA_API_KEY: KEY };
  return JSON.parse(execFileSync("bash", { input: command, cwd, env, encoding: "utf8" }));
}

test("the policy allows no inline script and no other host", async ({ request }) => {
  const policy = (await request.get("")).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'none'; script-src 'self';");
  expect(policy).not.toMatch(/unsafe|http|\*/);
});

test("a sample's name stays text in the page, its plots and its table", async ({
  page,
  request,
}) => {
  await page.goto("#model=leukemia");
  const table = file(`${MARKUP}.tsv`, await matrix(request, [MARKUP, "=1+1"]));
  await page.getByLabel("Expression table", { exact: true }).setInputFiles(table);
  await press(page, "Classify");
  await expect(rows(page, "Samples").first()).toContainText(MARKUP);
  await expect(details(page)).toContainText(MARKUP);
  await figuresDrawn(page, 3);
  await expect(page.locator("img")).toHaveCount(3);
  const svg = await download(page, "Download SVG: Samples by class");
  expect(svg).toContain("&lt;img src");
  expect(svg).not.toContain("<img");
  expect(await download(page, "Download TSV")).toContain("\n'=1+1\t");
});

test("a protein's name stays text in an error, a table and a network", async ({ page }) => {
  await page.goto("#task=screen");
  const baits = box(page, "Your proteins (the baits)");
  await baits.fill(`"${MARKUP}"\t\n`);
  await press(page, "Find partners");
  await expect(baits).toHaveAccessibleDescription(/<img/);
  await expect(page.locator("img")).toHaveCount(0);

  // A FASTA identifier ends at the first space.
  const name = MARKUP.replaceAll(" ", "/");
  await baits.fill(fasta([name]));
  await press(page, "Find partners");
  await expect(rows(page, "Hits").first()).toContainText(name);
  await figuresDrawn(page, 2);
  await expect(page.locator("img")).toHaveCount(2);
});

test("copied commands give the same answer, whatever the names", async ({ page }, info) => {
  const folder = info.outputPath("work");
  await mkdir(folder);
  const name = "@it's$(>made)`>made`!\\n;é";
  const pairs = file("-a,b;'c' \"d\" $(>made).tsv", `${name}\tother\n`);
  await writeFile(`${folder}/${pairs.name}`, pairs.buffer);
  await page.goto("");

  for (const length of [100, 90_000]) {
    await box(page, "Protein A").fill(`>${name}\n${protein(1, length)}`);
    await box(page, "Protein B").fill(protein(2, length));
    await press(page, "Predict");
    expect(shell(await copiedCommand(page), folder).predictions[0].a).toBe(name);
  }

  await page.getByLabel("Many pairs").check();
  await box(page, "Pair table").fill(pairs.buffer.toString());
  await box(page, "Sequences").fill(`${fasta([name])}>other\n${protein(3, 40_000)}`);
  await press(page, "Predict");
  expect(shell(await copiedCommand(page), folder).predictions[0].a).toBe(name);
  await page.getByLabel("File for: Pair table", { exact: true }).setInputFiles(pairs);
  await press(page, "Predict");
  expect(shell(await copiedCommand(page), folder).predictions[0].a).toBe(name);
  expect(await readdir(folder)).toEqual([pairs.name]);
});

test("the key is asked for, and is in no address or command", async ({ page, request, keep }) => {
  const url = await keep(residua([], KEY));
  const addresses: string[] = [];
  page.on("request", (sent) => addresses.push(sent.url()));
  await page.goto(`${url}#task=profiles`);
  await press(page, "Not now");
  await press(page, "Try again");
  await page.getByLabel("Key", { exact: true }).fill("wrong");
  await press(page, "Continue");
  await expect(page.getByRole("dialog")).toContainText("That key was not accepted");
  await page.getByLabel("Key", { exact: true }).fill(KEY);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("complementary")).toBeVisible();

  await page.reload();
  await press(page, "Try an example");
  await expect(results(page)).toBeVisible();
  await figuresDrawn(page, 3);
  const command = await copiedCommand(page);
  expect([command, page.url(), ...addresses].join()).not.toContain(KEY);
  expect(shell(command).predictions[0].id).toContain("synthetic");
  expect((await request.post(`${url}page/plot`, { data: {} })).status()).toBe(401);
});

test("another origin can call the API only when it is listed", async ({
  context,
  server,
  keep,
}) => {
  const portal = await keep(site((_, outgoing) => outgoing.end("A laboratory's portal")));
  const listing = await keep(residua(["--cors-origin", portal], KEY));
  const page = await context.newPage();
  await page.goto(portal);
  const body = JSON.stringify({ pairs: [{ a: protein(1), b: protein(2) }] });
  const call = (url: string, headers: Record<string, string>) =>
    page.evaluate(
      ({ url, ...init }) => fetch(url, { method: "POST", ...init }).then((r) => r.json(), String),
      { url: `${url}v1/models/yeast/predict`, headers, body },
    );
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${KEY}` };

  expect((await call(listing, headers)).predictions).toHaveLength(1);
  expect((await call(listing, {})).code).toBe("unauthorized");
  expect(await call(server, headers)).toBe("TypeError: Failed to fetch");
  expect(await call(server, {})).toBe("TypeError: Failed to fetch");
});

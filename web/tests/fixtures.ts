/** What every test has: a server, and a page that must break none of its promises. */

import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { type Running, residua } from "./servers.js";

export { expect };

type Keep = (starting: Promise<Running>) => Promise<string>;

export const test = base.extend<{ keep: Keep }, { server: string }>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const running = await residua();
      await use(running.url);
      running.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server),

  // Keeps a server until the test ends, and gives its address.
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  keep: async ({}, use) => {
    const kept: Running[] = [];
    await use(async (starting) => {
      const running = await starting;
      kept.push(running);
      return running.url;
    });
    for (const running of kept) running.stop();
  },

  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`uncaught: ${error.message}`));
    page.on("dialog", (dialog) => {
      faults.push(`a script ran: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("console", (message) => {
      if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      const isOwn = new URL(request.url()).origin === new URL(page.url()).origin;
      if (!isOwn && !request.isNavigationRequest()) faults.push(`left home: ${request.url()}`);
    });
    if (process.env.PAGE_FROM_DISK) {
      await page.route(/\/page\/[\w-]+\.(js|css)$/, (route) => {
        const name = route.request().url().split("/").at(-1);
        return route.fulfill({ path: fileURLToPath(new URL(`../src/${name}`, import.meta.url)) });
      });
    }
    await use(page);
    expect(faults).toEqual([]);
  },
});

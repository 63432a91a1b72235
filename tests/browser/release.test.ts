// A browser must never run files of two releases together.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileByContent } from "../../web/glue/release.ts";
import { pageTest } from "./suite.ts";

test("a change to any file gives every file another address", () => {
  const indexFor = (worker: string) => {
    const site = mkdtempSync(join(tmpdir(), "site-"));
    const files = { "index.html": '<script src="glue.js">', "glue.js": "", "worker.js": worker };
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(join(site, name), text);
    }
    fileByContent(site);
    const index = readFileSync(join(site, "index.html"), "utf8");
    rmSync(site, { recursive: true });
    return index;
  };
  assert.equal(indexFor("one"), indexFor("one"));
  assert.notEqual(indexFor("one"), indexFor("two"));
});

pageTest("all code comes from one release's folder, and its loss is reported", async (visit) => {
  const folders = new Set<string>();
  visit.page.on("request", (request) => {
    if (/\.(js|css|wasm|xz)$/.test(request.url())) {
      folders.add(new URL(".", request.url()).pathname);
    }
  });
  await visit.page.reload();
  await visit.settled();
  assert.match([...folders].join(), /^[^,]*\/[0-9a-f]{16}\/$/);
  await visit.page.locator(".header img").evaluate((logo: HTMLImageElement) => logo.decode());

  await visit.page.route(/\/[0-9a-f]{16}\//, (route) => route.fulfill({ status: 404 }));
  await visit.page.reload();
  await visit.shows(".loading", "Try reloading the page");
});

pageTest("the back end is fetched when first needed, and the step stays", async (visit) => {
  let requests = 0;
  await visit.page.route(/whole_worker_bg/, (route) =>
    requests++ ? route.continue() : route.abort(),
  );
  await visit.press("ArrowRight", "ArrowRight");
  await visit.shows(".count-steps", "step 2 of");
  assert.equal(requests, 0);
  await visit.showTab("Assembly");
  await visit.shows(".toast.error", "could not be downloaded");
  await visit.press("ArrowRight");
  await visit.shows(".assembly", "ret");
  await visit.shows(".count-steps", "step 3 of");
  await visit.choosePass("regalloc");
  await visit.shows(".history-list", "regalloc");
  assert.equal(requests, 2);
});

pageTest(
  "the first worker runs O2 and knows every name, and O3 fetches the rest",
  async (visit) => {
    let requests = 0;
    await visit.page.route(/whole_worker_bg/, (route) => {
      requests++;
      return route.continue();
    });
    await visit.choosePass("default<O2>");
    await visit.shows(".history-list", "tailduplicate");
    await visit.page.locator(".pass-menu > button").click();
    await visit.page.getByPlaceholder("Find a pass").fill("loop-vec");
    await visit.shows(".choice-title", "loop-vectorize");
    await visit.press("Escape");
    assert.equal(requests, 0);
    await visit.open("Loops at -O3");
    await visit.press("End");
    await visit.shows(".ir-list", / x (i32|float)>/);
    assert.equal(requests, 1);
  },
);

// The Pools view, and how the pool allocator is folded away.

import assert from "node:assert/strict";
import { eventually } from "./harness.ts";
import { pageTest } from "./suite.ts";

pageTest("pools put a list on fewer cache lines, and a veto takes that back", async (visit) => {
  await visit.open("Two lists, two pools");
  await visit.showTab("Pools");
  await visit.lists(".pool-legend code", ["%evens.pool", "%odds.pool"]);
  await visit.shows(".pools h3 code", "@sum");
  await visit.lists(".lines-on-path", ["32 cache lines", "9 cache lines"]);
  await visit.shows(".traffic tbody tr:first-child", /@sum.*−9\d%/s);

  await visit.button("1 KiB").click();
  await visit.shows(".traffic tbody tr:first-child", /@sum.*−7\d%/s);
  await visit.page.locator(".traffic").getByRole("button", { name: "@cons" }).click();
  await visit.shows(".pools h3 code", "@cons");

  await visit.page.locator(".row", { hasText: "pool for evens" }).first().click();
  await visit.button("Veto").click();
  await visit.lists(".pool-legend code", ["%odds.pool"]);
  await visit.shows(".pool-legend", "left on malloc");
});

pageTest("the view offers the pass, and says when there is no heap", async (visit) => {
  await visit.showTab("Pools");
  await visit.button("Add poolalloc").click();
  await visit.shows(".empty h3", "did not use the heap");
});

pageTest("the allocator is folded away, but is in the saved IR", async (visit) => {
  await visit.open("Two lists, two pools");
  await visit.press("End");
  await visit.page.getByTitle("Choose a function").first().click();
  await visit.shows(".picker-group", "Pool allocator");
  await visit.page.locator(".choice", { hasText: "Module" }).click();
  await eventually(async () => {
    const lines = (await visit.texts(".line")).join("\n");
    assert.match(lines, /folded away/);
    assert.doesNotMatch(lines, /@poolinit/);
  });
  assert.match(await visit.savedIr(), /define internal void @poolinit/);
});

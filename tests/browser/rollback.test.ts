// The Rollback view and the Compare view.

import assert from "node:assert/strict";
import { pageTest } from "./suite.ts";

pageTest(
  "a rollback plays one change at a time, and detached instructions come back",
  async (visit) => {
    await visit.open("Save and roll back");
    await visit.showTab("Rollback");
    await visit.button("Play the rollback").click();
    await visit.shows(".checkpoints", /1\s*\d+ changes/);
    await visit.shows(".detached h3", /Detached[1-9]/);
    await visit.page.locator(".journal .entry.current .entry-undo").waitFor();
    await visit.button("Pause").last().click();
    await visit.press("End");
    await visit.shows(".detached h3", "Detached0");
    await visit.shows(".journal .entry.current", "end of rollback");
  },
);

pageTest("the audit fails when tracking is switched off, and names the cause", async (visit) => {
  await visit.showTab("Rollback");
  await visit.button("Audit").click();
  await visit.button("Wrap the pipeline in a checkpoint").click();
  await visit.shows(".audit .verdict", "The rollback is exact.");
  const menu = visit.page.getByLabel("Forget");
  const label = await menu.locator("option", { hasText: "every “set operand”" }).textContent();
  await menu.selectOption({ label: label ?? "" });
  await visit.shows(".audit .verdict", "not exact");
  await visit.shows(".leftover .line.new", "%n");
  await visit.shows(".findings .entry", /set operand.*promote/s);
});

pageTest(
  "each finding names the change that left it, when a whole kind is forgotten",
  async (visit) => {
    await visit.open("Checkpoints and a broken rollback");
    for (const right of ["Next", /Newest first/, "Next", /still uses/, "Next"]) {
      await visit.page.locator(".lesson").getByRole("button", { name: right }).click();
      await visit.settled();
    }
    await visit.shows(".audit .verdict", "not exact");
    const stepsFor = (what: string) =>
      visit.page
        .locator(".findings > li", { has: visit.page.locator("p", { hasText: what }) })
        .locator(".entry-step")
        .allTextContents();
    assert.deepEqual(await stepsFor("the line of %mul"), ["make %mul a shift"]);
    assert.match((await stepsFor("the line of the return")).join(), /^%add is/);
  },
);

pageTest("a ready-made fault opens with its audit", async (visit) => {
  await visit.showTab("Rollback");
  await visit.button("Audit").click();
  await visit.button("Ready-made faults").click();
  await visit.page.getByRole("option", { name: /stale dominator tree/ }).click();
  await visit.lists(".audit li.inexact", ["cached analyses"]);
  await visit.shows(".findings", "immediate dominator");
});

pageTest("Compare shows two branches side by side, and where they part", async (visit) => {
  await visit.press("End");
  await visit.shows(".row[aria-current]", "simplifycfg");
  await visit.showTab("Compare");
  await visit.button("Pin this point").click();
  await visit.shows(".compared-parting", "The same steps lead to both.");
  await visit.page.locator(".row", { hasText: "promote %total" }).click();
  await visit.button("Veto").click();
  await visit.shows(".row[aria-current]", "vetoed");
  await visit.press("End");
  await visit.shows(".compared-parting", "They share 1 step, and then part.");
  await visit.shows(".compared-step", /promote %total.*promote %total.*vetoed/s);
  await visit.shows(".pair .line.added", "%total = alloca");
  await visit.page.locator(".view-tools").getByRole("button", { name: "CFG" }).click();
  await visit.shows(".compared-graphs > :last-child", "alloca");
});

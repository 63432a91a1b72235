// Rolling back, vetoing, and the tree of branches that they make.

import assert from "node:assert/strict";
import { pageTest } from "./suite.ts";

pageTest("a veto makes a branch, which can be left, deleted and restored", async (visit) => {
  await visit.press("ArrowRight");
  await visit.button("Veto").click();
  await visit.shows(".row[aria-current]", "vetoed");
  await visit.shows(".branches", /original.*veto.*%n\.addr/s);
  await visit.shows(".chip", "1 vetoed");
  await visit.press("End");
  assert.match(await visit.savedIr(), /%n\.addr = alloca/);

  await visit.button("original").click();
  await visit.lists(".history-list .badge.vetoed", []);
  await visit.press("End");
  assert.doesNotMatch(await visit.savedIr(), /alloca/);

  await visit.button(/^Delete the branch veto/).click();
  await visit.lists(".branch", []);
  await visit.button("Undo").click();
  await visit.lists(".history-list .badge.vetoed", ["vetoed"]);
});

pageTest("a vetoed step can be allowed again", async (visit) => {
  await visit.press("ArrowRight");
  await visit.button("Veto").click();
  await visit.button("Allow").click();
  await visit.shows(".line.removed", "%n.addr = alloca");
  await visit.lists(".history-list .badge.vetoed", []);
});

pageTest(
  "after a rollback other passes run from there, and the old future stays",
  async (visit) => {
    await visit.press("ArrowRight");
    await visit.shows(".count-steps", "step 1 of");
    const atStep = await visit.savedIr();
    await visit.button("Roll back to here").click();
    await visit.shows(".count-steps", "step 1 of 1");
    assert.equal(await visit.savedIr(), atStep);

    await visit.button("Add pass").click();
    await visit.page.getByRole("option", { name: /^instcombine/ }).click();
    await visit.shows(".ir-list", "shl");
    assert.match(await visit.savedIr(), /%total = alloca/);

    await visit.page.locator(".row-fork").click();
    await visit.lists(".chip-name", ["mem2reg", "instcombine", "simplifycfg"]);
  },
);

pageTest("a missed step gives its reason, and cannot be vetoed", async (visit) => {
  await visit.open("A variable that escapes");
  await visit.page.locator(".row:has(.missed)").first().click();
  await visit.shows(".why", "%number");
  await visit.shows(".line.subject", "%number");
  assert(await visit.button("Veto").isDisabled());
});

pageTest("a step that one target reverts on cost can be forced", async (visit) => {
  await visit.open("Vectorizing, where the target decides");
  await visit.page.getByLabel("Target", { exact: true }).selectOption("SSE2");
  await visit.button("Hide the steps of mem2reg").click();
  await visit.button("Hide the steps of instcombine").click();
  await visit.page.locator(".row:has(.reverted)").first().click();
  await visit.button("Force").click();
  await visit.shows(".line.added", "ashr <2 x i64>");
  await visit.shows(".reason-extent", "cost +");
  await visit.button("Show each instruction's cost").click();
  await visit.shows(".line.added .cost", /[1-9]/);
});

pageTest("a pin stays on its branch when an earlier one is deleted", async (visit) => {
  for (const variable of ["%total", "%i"]) {
    await visit.page
      .locator(".row-title")
      .getByText(`promote ${variable}`, { exact: true })
      .click();
    await visit.shows(".row[aria-current]", variable);
    await visit.button("Veto").click();
    await visit.shows(".branch [aria-current]", variable);
    await visit.button("original").click();
    await visit.lists(".history-list .badge.vetoed", []);
  }
  await visit.button("veto: promote %total").click();
  await visit.showTab("Compare");
  await visit.button("Pin this point").click();
  await visit.button("veto: promote %i").click();
  await visit.button(/^Delete the branch original/).click();
  await visit.lists(".branch-name", ["veto: promote %total", "veto: promote %i"]);
  await visit.shows(".compared", /veto: promote %total.*veto: promote %i/s);
});

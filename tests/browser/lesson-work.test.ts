// What a student does on their own during a lesson.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const LESSON = "SSA construction";

async function renameByHand(visit: Visit): Promise<void> {
  await visit.press("h");
  // The lines may still move, as the pinned source makes room.
  await eventually(async () => {
    await visit.pickLine("%total = alloca");
    assert.match(await visit.page.getByLabel("Text of the edit").inputValue(), /^%total/);
  });
  await visit.typeEdit("Rename", "mine");
}

pageTest("a hand edit shows even with a question ahead, and stays as a branch", async (visit) => {
  await visit.open(LESSON);
  await renameByHand(visit);
  await visit.shows(".line.new", "%mine");
  await visit.button("Next").click();
  await visit.shows(".row[aria-current]", "promote %n.addr");
  // On the lesson's own branch, the question still hides its answer.
  assert(!(await visit.texts(".history-list")).join().includes("%total"));
  await visit.reload();
  await visit.button("edited after the input").click();
  await visit.press("End");
  await visit.shows(".ir-list", "%mine");
});

pageTest("turning a page keeps a changed pipeline, a veto and the input", async (visit) => {
  await visit.open(LESSON);
  await visit.button("Add pass").click();
  await visit.page.getByRole("option", { name: /^dce/ }).click();
  await visit.vetoFirstStep();
  await visit.showTab("Run");
  await visit.page.getByLabel("Arguments").pressSequentially("7");
  await visit.button("Next").click();
  await visit.lists(".chip-name", ["mem2reg"]);
  await visit.button("Back").click();
  await visit.reload();
  await visit.shows(".branches", /^(?=.*original)(?=.*changed on page 1)(?=.*veto)/);
  assert.equal((await visit.texts(".branch")).length, 3);
  await visit.button("changed on page 1").click();
  await visit.lists(".chip-name", ["mem2reg", "dce"]);
  await visit.showTab("Run");
  await visit.holds("Arguments", "7");
});

pageTest("starting over restores the lesson, and keeps the edited one", async (visit) => {
  await visit.open(LESSON);
  await visit.button("Next").click();
  await visit.typeSource("// mine");
  await visit.button("Start the lesson over").click();
  await visit.open("Euclid's algorithm");
  await visit.open(LESSON);
  await visit.shows(".lesson h3", "Variables live in memory");
  await visit.shows(".cm-content", /return total;}$/);

  await visit.open(`${LESSON} (edited)`);
  await visit.shows(".cm-content", "// mine");
  await visit.shows(".lesson h3", "One store is easy");
});

pageTest("starting over forgets the answers, and keeps branches in a draft", async (visit) => {
  await visit.open(LESSON);
  await visit.button("Next").click();
  await visit.page.locator(".answer").first().click();
  await visit.button("Start the lesson over").click();
  await visit.hasDrafts();
  await visit.button("Next").click();
  assert(await visit.button("Next").isDisabled());

  await visit.vetoFirstStep();
  await visit.button("Start the lesson over").click();
  await visit.lists(".branch", []);
  await visit.open(`${LESSON} (edited)`);
  await visit.shows(".branches", "veto");
});

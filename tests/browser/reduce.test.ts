// The Reduce button, "Share only this function", and the audit of two files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { passwalk, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const SAVED = readFileSync("tests/reduce/saved.ll", "utf8");

/** A link to a test program with these passes. */
function linkTo(program: string, passes: string): { suffix: string } {
  const link = passwalk(["share", `tests/programs/${program}`, `-passes=${passes}`], "");
  return { suffix: new URL(link).hash };
}

function shownLink(visit: Visit): Promise<string> {
  return visit.page.getByLabel("Link", { exact: true }).inputValue();
}

pageTest("a failed check is reduced to a short link that fails too", async (visit, visitAfresh) => {
  await visit.open("Wrong: a swapped phi");
  await visit.showTab("Run");
  await visit.button("Reduce").click();
  await visit.shows(".reduce-status", "Nothing more can be cut.");
  await visit.shows(".reduce-figures", /instructions\d\d+ → \dpasses2 → 1/);
  await visit.shows(".reduce-program", "phi");
  const link = await shownLink(visit);
  assert(link.length < 1000, link);

  const reader = await visitAfresh({ suffix: new URL(link).hash });
  await reader.shows(".check-summary", "wrong-swap-phi changes the behaviour");
  await reader.shows(".row[aria-current]", "reorder");
});

pageTest("a reduction can be stopped, and the page goes on", async (_, visitAfresh) => {
  const visit = await visitAfresh(
    linkTo("lalr.c", "mem2reg,instcombine,simplifycfg,wrong-swap-phi"),
  );
  await visit.showTab("Run");
  await visit.shows(".check-summary", "changes the behaviour");
  // From here on, a worker is sent no request after its first report of a result.
  await visit.page.evaluate(`{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const isHeld = String(message[0]).endsWith("Continue") && document.querySelector(".reduce-figures");
      if (!isHeld) post.call(this, message);
    };
  }`);
  await visit.button("Reduce").click();
  await visit.shows(".reduce-figures", "cutting");
  await visit.button("Stop").click();
  await visit.shows(".reduce-status", "Stopped");
  assert.match(passwalk(["replay", "--json", await shownLink(visit)], ""), /"verdict": "differs"/);
  await visit.button("Close").click();
  await visit.button("To the input").click();
  await visit.shows(".count-steps", "step 0 of");
});

pageTest("a failed audit is reduced, and opens with its audit", async (visit) => {
  await visit.showTab("Rollback");
  await visit.button("Audit").click();
  await visit.button("Wrap the pipeline in a checkpoint").click();
  await visit.shows(".audit .verdict", "The rollback is exact.");
  await visit.lists(".reduce-button", []);
  await visit.page.getByLabel("Forget").selectOption({ label: "the order of use lists" });
  await visit.button("Reduce").click();
  await visit.shows(".reduce-figures", /→ \dpasses\d+ → 3/);
  await visit.button("Open it").click();
  await visit.shows(".document-menu", ", reduced");
  await visit.shows(".audit li.inexact", "use-list order");
});

pageTest("only one function is shared, at the same step", async (_, visitAfresh) => {
  const visit = await visitAfresh(linkTo("lalr.c", "mem2reg,instcombine"));
  await visit.button("To the input").click();
  await visit.button("Next step").click();
  await visit.shows(".count-steps", "step 1 of");
  const step = await visit.texts(".row[aria-current] .row-title");
  assert.equal(step.length, 1);
  const whole = await visit.fragment();
  await visit.button("Share").click();
  await visit.page.getByLabel("Share only this function").check();
  await visit.shows(".share-note", /what it needs: 1 of \d+ functions/);
  const link = await shownLink(visit);
  assert(link.length < whole.length / 2, link);

  const reader = await visitAfresh({ suffix: new URL(link).hash });
  await reader.lists(".row[aria-current] .row-title", step);
  await reader.lists(".toast", []);
  assert.equal((await reader.savedIr()).match(/^define/gm)?.length, 1);
});

pageTest("two files are audited, one opened and one pasted", async (visit) => {
  await visit.showTab("Rollback");
  await visit.button("Two files").click();
  const file = { name: "saved.ll", mimeType: "", buffer: Buffer.from(SAVED) };
  await visit.page.locator(".audit-files input[type=file]").first().setInputFiles(file);
  const reverted = visit.page.getByLabel("IR after the revert");
  await reverted.fill(SAVED);
  await visit.shows(".audit .verdict", "The rollback is exact.");

  const directive = "uselistorder i32 %1, { 1, 0, 2 }";
  await reverted.fill(
    SAVED.replace("add nsw", "add").replace("%result\n}", `%result\n${directive}\n}`),
  );
  await visit.lists(".audit li.inexact", ["flags and metadata", "use-list order"]);
  await visit.shows(".findings", "the flags of %1, in @f");

  await reverted.fill(SAVED.replace("mul i32 %1", "mul i32 <badref>"));
  await visit.shows(".audit [role=alert]", "After the revert, line 8");
});

pageTest("a wrong step is reduced from its counterexample", async (visit) => {
  await visit.open("Wrong: a swapped phi");
  await visit.shows(".row[aria-current]", "reorder");
  await visit.showTab("Proof");
  await visit.button("Reduce").click();
  await visit.shows(".reduce-status", "Nothing more can be cut.");
  await visit.shows(".reduce-program", "phi");
  await visit.button("Open it").click();
  await visit.shows(".proof-verdict", "wrong");
});

pageTest("a pipeline that cannot finish is reduced to its failing pass", async (_, visitAfresh) => {
  const visit = await visitAfresh();
  await visit.choosePass("checkpoint-rollback");
  await visit.button("Reduce").click();
  await visit.shows(".reduce-status", "Nothing more can be cut.");
  await visit.shows(".reduce-figures", /passes\d+ → 1/);
});

// The source, the pipeline, files and drafts.

import assert from "node:assert/strict";
import { chromiumTest, pageTest } from "./suite.ts";

const TWICE = `define i32 @twice(i32 %x) {
  %y = mul i32 %x, 2
  ret i32 %y
}
`;

pageTest(
  "an error is underlined, and the last good result is marked out of date",
  async (visit) => {
    await visit.pasteSource(TWICE);
    await visit.shows(".problems", "datalayout");
    await visit.pasteSource(
      TWICE.replace("ret i32 %y", 'ret i32 %"é" ; 💥').replaceAll("\n", "\r\n"),
    );
    await visit.lists(".cm-lintRange-error", ['%"é"']);
    await visit.shows(".problems .error", "line 3");
    await visit.showTab("IR");
    await visit.shows(".out-of-date .ir-list", "ret i32 %y");
    assert(await visit.button("Roll back to here").isDisabled());

    await visit.button("Out of date: error in line 3").click();
    await visit.pasteSource(TWICE);
    await visit.lists(".out-of-date, .cm-lintRange-error, .problems .error", []);
  },
);

pageTest("typing runs again after a pause", async (visit) => {
  await visit.pasteSource(TWICE);
  await visit.showTab("IR");
  await visit.button("Keep the source in view").click();
  await visit.page.locator(".cm-content").focus();
  await visit.press("ControlOrMeta+Home", "ArrowDown", "End", "5", "6");
  await visit.shows(".ir-list", "mul i32 %x, 256");
});

pageTest("a draft survives a reload, with its last keystroke, branches and step", async (visit) => {
  await visit.press("ArrowRight", "ArrowRight");
  await visit.shows(".count-steps", "step 2 of");
  await visit.button("Veto").click();
  await visit.shows(".row[aria-current]", "vetoed");
  await visit.press("e");
  await visit.page.locator(".cm-focused").waitFor();
  await visit.page.keyboard.type("/* mine */ ");
  await visit.page.reload();
  await visit.shows(".row[aria-current]", "vetoed");
  await visit.showTab("Source");
  await visit.shows(".cm-content", "/* mine */ ");
});

pageTest("opening an example, or editing one, never destroys a draft", async (visit) => {
  await visit.pasteSource(TWICE);
  await visit.open("A branch in a loop");
  await visit.shows(".ir-list", "@collatz");
  await visit.button("Remove simplifycfg").click();
  await visit.shows(".document-menu", "(edited)");
  await visit.page.reload();
  await visit.lists(".chip-name", ["mem2reg", "instcombine"]);
  await visit.open("A first loop (edited)");
  await visit.shows(".ir-list", "@twice");
  await visit.open("A first loop");
  await visit.shows(".ir-list", "@sum");
});

pageTest("a draft of 8 MB survives a reload", async (visit) => {
  const comments = `; ${"padding ".repeat(12)}\n`.repeat(85_000);
  await visit.drop("large.ll", comments + TWICE);
  await visit.page.reload();
  await visit.shows(".ir-list", "@twice");
});

pageTest("a deleted draft can be brought back", async (visit) => {
  await visit.drop("twice.ll", TWICE);
  await visit.page.locator(".document-menu > button").click();
  await visit.button("Delete twice.ll").click();
  await visit.shows(".ir-list", "@sum");
  await visit.button("Undo").click();
  await visit.open("twice.ll");
  await visit.shows(".ir-list", "@twice");
});

pageTest("a file is opened, or IR is pasted outside the editor", async (visit) => {
  const choose = (name: string, buffer: Buffer) =>
    visit.page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer });
  await choose("twice.ll", Buffer.from(TWICE));
  await visit.shows(".ir-list", "@twice");
  await choose("twice.bc", Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]));
  await visit.shows(".toast.error", /twice\.bc: .*bitcode/i);

  const text = TWICE.replace("twice", "pasted");
  await visit.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await visit.press("ControlOrMeta+v");
  await visit.shows(".ir-list", "@pasted");
});

pageTest(
  "a broken file opens at its error, and an empty one says what would fill it",
  async (visit) => {
    await visit.drop("broken.ll", "define i32 @f( {");
    await visit.page.locator(".problems .error").waitFor();
    await visit.page.reload();
    await visit.page.locator(".problems .error").waitFor();
    await visit.showTab("IR");
    await visit.shows(".middle-pane .empty", "cannot be read");

    await visit.open("New draft");
    await visit.showTab("IR");
    await visit.button("Open an example").click();
    await visit.shows(".ir-list", "@sum");
  },
);

pageTest("passes are added by search, reordered and removed", async (visit) => {
  await visit.button("Add pass").click();
  await visit.page.getByPlaceholder("Find a pass").fill("dc");
  await visit.shows(".choice[aria-selected=true]", "dce");
  await visit.press("Enter");
  await visit.lists(".chip-name", ["mem2reg", "instcombine", "simplifycfg", "dce"]);

  await visit.button("dce").focus();
  await visit.press("Control+ArrowLeft");
  await visit.lists(".chip-name", ["mem2reg", "instcombine", "dce", "simplifycfg"]);
  await visit.button("Remove instcombine").click();
  await visit.lists(".row.pass:has(.row-steps) .row-title", ["mem2reg", "dce", "simplifycfg"]);
});

chromiumTest("a pass is dragged to another place", async (visit) => {
  const chips = visit.page.locator(".chip");
  await chips.nth(2).dragTo(chips.nth(0));
  await visit.lists(".chip-name", ["simplifycfg", "mem2reg", "instcombine"]);
});

pageTest("the pipeline is also text, as opt takes it", async (visit) => {
  await visit.button("Edit the pipeline as text").click();
  const field = visit.page.getByLabel("-passes=");
  assert.equal(await field.inputValue(), "mem2reg,instcombine,simplifycfg");
  await field.fill("mem2rag");
  await visit.shows(".pipeline-complaint", "mem2reg");
  await field.fill("function(dce,mem2reg)");
  await visit.press("Enter");
  await visit.lists(".chip-name", ["dce", "mem2reg"]);
});

pageTest("a RUN line is offered as the pipeline", async (visit) => {
  await visit.drop(
    "test.ll",
    `; RUN: opt -S -passes=dce,instcombine < %s | FileCheck %s\n${TWICE}`,
  );
  await visit.button("Use that pipeline").click();
  await visit.lists(".chip-name", ["dce", "instcombine"]);
  await visit.lists(".banner", []);
});

pageTest("markup in a program stays text", async (visit) => {
  const name = '"<img src=x onerror=alert(1)>"';
  await visit.drop("<b>.ll", TWICE.replace("twice", name).replaceAll("%y", `%${name}`));
  await visit.press("ArrowRight");
  await visit.shows(".line.removed, .line.old", name);
  await visit.shows(".function-menu", name);
  assert.equal(await visit.page.locator("img[src=x]").count(), 0);
});

pageTest("several files are linked, and an error leads to its own file", async (visit) => {
  const caller =
    "declare i32 @twice(i32)\ndefine i32 @four() {\n  %r = call i32 @twice(i32 2)\n  ret i32 %r\n}\n";
  const file = (name: string, text: string) => ({ name, mimeType: "", buffer: Buffer.from(text) });
  const input = visit.page.locator("input[type=file]");
  await input.setInputFiles([file("a.ll", caller), file("b.ll", TWICE)]);
  await visit.shows(".document-menu", "a.ll, b.ll");
  await visit.settled();
  assert.match(await visit.savedIr(), /^(?=.*define i32 @four)(?=.*define i32 @twice)/s);

  await input.setInputFiles([file("a.ll", caller), file("c.ll", TWICE.replace("mul", "mull"))]);
  await visit.page.locator(".problems .error button").click();
  await visit.lists(".cm-lintRange-error", ["mull"]);
  await visit.page.locator(".cm-focused").waitFor();
  await visit.press("Backspace");
  await visit.lists(".problems .error", []);
});

pageTest("a key that is typed right after a click on a problem is not lost", async (visit) => {
  await visit.pasteSource("int f(int b) { return bb; }");
  await visit.shows(".problems .error", "bb is not declared");
  // The browser may put keys before timers. Here it always does.
  await visit.page.evaluate("realTimeout = setTimeout; setTimeout = (f) => realTimeout(f, 500)");
  await visit.page.locator(".problems .error button").click();
  await visit.press("Backspace");
  await visit.lists(".cm-line", ["int f(int b) { return b; }"]);
});

pageTest("a named pipeline is one chip, which stands for all its passes", async (visit) => {
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill("default<O1>,verify");
  await visit.press("Enter");
  await visit.lists(".chip-name", ["default<O1>", "verify"]);
  await visit.settled();
  await visit.button("verify").click();
  await visit.shows(".row[aria-current]", "verify");
  await visit.press("Shift+ArrowLeft");
  await visit.lists(".chip.current", ["default<O1>"]);
});

pageTest(
  "a pass that is cut from the pipeline's text and typed again keeps its veto",
  async (visit) => {
    await visit.press("ArrowRight");
    await visit.button("Veto").click();
    await visit.shows(".chip", "1 vetoed");
    await visit.button("Edit the pipeline as text").click();
    await visit.page.getByLabel("-passes=").fill("dce");
    await visit.lists(".row.pass:has(.row-steps) .row-title", ["dce"]);
    await visit.page.getByLabel("-passes=").fill("dce,mem2reg");
    await visit.press("Enter");
    await visit.shows(".chip", "1 vetoed");
  },
);

pageTest("an Undo goes with its document", async (visit) => {
  await visit.press("ArrowRight");
  await visit.button("Veto").click();
  await visit.shows(".chip", "1 vetoed");
  await visit.button("Remove mem2reg").click();
  await visit.shows(".toast", "Undo");
  await visit.open("Insertion sort");
  assert.deepEqual(await visit.texts(".toast"), []);
});

pageTest("a document with an error is not shown beside another's history", async (visit) => {
  await visit.shows(".history-list", "%total");
  await visit.drop("faulty.c", "int f(void) { return missing; }");
  await visit.shows(".problems .error", "missing");
  await visit.lists(".history-list .row.step", []);
  await visit.pasteSource("int f(int mended) { return mended; }");
  await visit.shows(".history-list", "%mended");
});

pageTest("a draft comes back with its views and its function", async (visit) => {
  await visit.drop("two.c", "int f(void) { return 1; }\nint g(void) { return 2; }");
  await visit.page.locator(".function-menu > button").click();
  await visit.page.locator(".choice-title").getByText("@g", { exact: true }).click();
  await visit.showTab("Rollback");
  await visit.page.reload();
  await visit.lists(".pane-head .tab[aria-selected=true]", ["IR", "Rollback"]);
  await visit.shows(".ir-list", "@g(");
});

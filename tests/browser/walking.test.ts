// Stepping through a history, and what each step shows.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { clang, eventually, passwalk, passwalkOpt } from "./harness.ts";
import { pageTest } from "./suite.ts";

const PROGRAM = `
#include <stdio.h>
struct point { double x, y; };
static double norm(struct point p) { return p.x * p.x + p.y * p.y + 0.1 * 3; }
int main(void) {
  long long big = 1LL << 40;
  int hits = 0;
  for (int i = 0; i < 100; i++) {
    struct point p = { i / 8, i % 8 };
    if (norm(p) < 50 && 1) hits += 2 * 1;
  }
  printf("%d %lld é\\n", hits, big * 4);
}`;

pageTest("a first visit has run an example, and one key shows a rewrite", async (visit) => {
  await visit.shows(".ir-list", "%total = alloca i32");
  await visit.shows(".count-steps", /step 0 of [1-9]/);
  await visit.press("ArrowRight");
  await visit.shows(".line.removed", "%n.addr = alloca");
  await visit.shows(".why", /%n\.addr.*\./);
  await visit.shows(".row[aria-current]", "%n.addr");
});

pageTest("clang's IR is pasted, walked to the end and back, and rolled back", async (visit) => {
  const ir = clang(PROGRAM);
  await visit.pasteSource(ir);
  await visit.lists(".chip-name", ["strip-o0", "mem2reg", "instcombine", "simplifycfg"]);
  const original = await visit.savedIr();
  assert.equal(original, passwalkOpt(ir, ["verify"]));

  const steps = Number((await visit.texts(".count-steps"))[0]?.split(" of ")[1]);
  assert(steps > 5);
  await visit.press(...Array(steps).fill("ArrowRight"));
  await visit.shows(".count-steps", `step ${steps} of`);
  assert.notEqual(await visit.savedIr(), original);
  await visit.press(...Array(steps).fill("ArrowLeft"));
  await visit.shows(".count-steps", "step 0 of");
  assert.equal(await visit.savedIr(), original);

  await visit.button("Roll back to here").click();
  await visit.lists(".chip-name", []);
  await visit.shows(".count-steps", "step 0 of 0");
  await visit.press("End");
  assert.equal(await visit.savedIr(), original);
});

for (const flags of [[], ["-g", "-fno-discard-value-names"], ["-O2"]]) {
  pageTest(`wasm prints the command's IR, byte for byte: clang ${flags}`, async (visit) => {
    const ir = clang(PROGRAM, ...flags);
    await visit.drop("points.ll", ir);
    await visit.press("End");
    await visit.shows(".count-steps", /step (\d+) of \1$/);
    assert.equal(await visit.savedIr(), passwalkOpt(ir, await visit.texts(".chip-name")));
  });
}

pageTest("a checkpoint's rollback gives back the text at its save", async (visit) => {
  await visit.open("Save and roll back");
  await visit.button("checkpoint-save").click();
  await visit.shows(".reason", "1 open checkpoint");
  const saved = await visit.savedIr();
  await visit.button("simplifycfg").click();
  assert.notEqual(await visit.savedIr(), saved);
  await visit.press("End");
  assert.equal(await visit.savedIr(), saved);
});

pageTest("the keys move by pass, sub-step and change", async (visit) => {
  await visit.press("Shift+ArrowRight");
  await visit.shows(".row.pass[aria-current]", "mem2reg");
  await visit.press("Home", "ArrowRight", "ArrowRight", "ArrowDown");
  await visit.shows(".reason h2", /phi/i);
  await visit.press("Home", "Alt+ArrowRight", "Alt+ArrowRight");
  await visit.shows(".reason-extent", /change \d of/);
  await visit.press("?");
  await visit.shows("dialog[open]", "By a whole pass");
  await visit.press("Escape");
  await visit.lists("dialog", []);
});

pageTest("Space plays, even after a click on a button, and a step pauses", async (visit) => {
  await visit.button("Next step").click();
  await visit.press("Space");
  await visit.shows(".count-steps", "step 3 of");
  await visit.press("Home");
  await visit.button("Play").waitFor();
});

pageTest("the keys never fight the editor", async (visit) => {
  await visit.press("e");
  await visit.page.locator(".cm-focused").waitFor();
  await visit.press("End", "Space", "/", "/", "?", "d", "ArrowRight");
  await visit.shows(".cm-content", "<stdio.h> //?d");
  await visit.shows(".count-steps", "step 0 of");
  await visit.press("Escape");
  await visit.settled();
  await visit.press("ArrowRight");
  await visit.shows(".line.removed", "alloca");
});

pageTest("an altered operand is marked, inline and side by side", async (visit) => {
  await visit.press("ArrowRight");
  await visit.lists(".line.new .marked", ["%n"]);
  await visit.press("d");
  await visit.shows(".pair:has(.old):has(.new)", /%cmp = .*%1.*%cmp = .*%n/);
  const half = await visit.page.locator(".line.new").boundingBox();
  const whole = await visit.page.locator(".ir-list").boundingBox();
  assert(half && whole && Math.abs(half.width * 2 - whole.width) < 20);
});

pageTest("a value lights up everywhere, and offers its history", async (visit) => {
  const sum = await readFile("static/examples/sum.c", "utf8");
  await visit.drop("sum.ll", passwalk(["opt", "-S"], sum));
  const inIr = visit.page.locator(".ir-list .name").getByText("%total", { exact: true });
  await visit.button("Keep the source in view").click();
  await inIr.first().hover();
  await visit.shows(".ir-list .hovered", /^%total\n%total/);
  await visit.shows(".history-list .hovered", "%total");
  await visit.shows(".cm-content .hovered", "%total");
  await inIr.first().click();
  await visit.page.locator(".trail-steps button.row").last().click();
  await visit.shows(".line.removed .selected", "%total");

  await visit.press("Escape", "Home");
  await visit.page.locator(".cm-content").getByText("%n.addr", { exact: true }).first().click();
  await visit.shows(".ir-list .selected", "%n.addr");
});

pageTest("an example opens the views that it is about", async (visit) => {
  await visit.open("Outlining repeated machine code");
  await visit.lists(".pane-head .tab[aria-selected=true]", ["Assembly", "Outliner"]);
});

pageTest("the history can be filtered and folded", async (visit) => {
  await visit.button("Hide the steps of mem2reg").click();
  await visit.lists(".history-list .row:has-text('%n.addr')", []);
  await visit.button("Show the steps of mem2reg").click();
  await visit.page.getByLabel("Filter steps").fill("n.addr");
  await visit.shows(".history-list .row.step", /^[^\n]*%n\.addr[^\n]*$/);
  await visit.page.getByLabel("Filter steps").fill("no such step");
  await visit.button("Clear the filter").click();
  await visit.shows(".history-list", "%total");
});

pageTest("long lists draw only what is visible, and follow the step", async (visit) => {
  const statements = Array.from({ length: 400 }, (_, i) => `int v${i} = g(${i}); g(v${i});`);
  const source = `int g(int); void other(int a) {} void f(void) { ${statements.join("\n")} }`;
  await visit.drop("long.ll", clang(source, "-fno-discard-value-names"));
  await visit.page.getByRole("slider", { name: "Step" }).fill("300");
  await visit.shows(".function-menu", "@f");
  await eventually(async () => {
    for (const selector of [".line.removed", ".history-list [aria-current]"]) {
      const box = await visit.page.locator(selector).first().boundingBox();
      assert(box && box.y > 80 && box.y < 600, `${selector} is in view`);
    }
  });
  assert((await visit.page.locator(".line").count()) < 80);
  assert((await visit.page.locator(".row").count()) < 80);
  await visit.page.locator(".ir-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await visit.shows(".ir-list", "ret void");

  await visit.page.locator(".function-menu > button").click();
  await visit.page.getByPlaceholder("Find a function").fill("oth");
  await visit.shows(".choice[aria-selected=true]", "@other");
  await visit.press("Enter");
  await visit.shows(".ir-list", "@other(");
});

pageTest("the IR at a step can be copied", async (visit) => {
  await visit.press("End");
  await visit.button("Copy the IR at this step").click();
  await visit.shows(".toast", "Copied");
  const copied = await visit.page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, await visit.savedIr());
});

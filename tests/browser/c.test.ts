import assert from "node:assert/strict";
import { passwalk, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const sourceLine = (visit: Visit, text: string) =>
  visit.page.locator(".cm-line", { hasText: text });

pageTest("C is typed, an error is fixed, and a line is followed to the assembly", async (visit) => {
  await visit.open("New draft");
  await visit.page.locator(".cm-content").focus();
  await visit.page.keyboard.type("int mix(int a, int b) {\nint c = a ^ b;\nreturn c + bb;\n}");
  await visit.shows(".problems .error", /bb is not declared.*line 3:12/);
  await visit.lists(".cm-lintRange-error", ["bb"]);
  await visit.shows(".file-bar option:checked", "C (detected)");

  await visit.page.locator(".problems .error button").click();
  await visit.press("Backspace", "Escape");
  await visit.lists(".problems li", []);
  await visit.settled();

  await visit.showTab("IR");
  await sourceLine(visit, "a ^ b").hover();
  await visit.shows(".line.of-source", "%xor = xor i32");
  assert(!(await visit.texts(".line.of-source")).join().includes("ret"));
  await visit.page.locator(".line", { hasText: "%add = " }).hover({ position: { x: 12, y: 8 } });
  await visit.shows(".cm-pointed", "c + b");

  await visit.showTab("Assembly");
  await sourceLine(visit, "a ^ b").hover();
  await visit.shows(".line.of-source", "xor");
});

pageTest("a step is marked in the C, and counts show in its gutter", async (visit) => {
  await visit.press("ArrowRight");
  await visit.shows(".cm-step", "n");
  await visit.page
    .getByRole("button", { name: /counts/i })
    .first()
    .click();
  await visit.page.locator('.cm-counts [data-count="100"]').first().waitFor();
});

pageTest("a header is added, and the IR equals the command's", async (visit) => {
  const header = "static inline double half(double x) { return x / 2.0L; }";
  const main = "double f(int n) { return half(n); }";
  await visit.drop("main.c", `#include "half.h"\n${main}`);
  await visit.shows(".problems .error", "half.h");
  await visit.page.getByLabel("Name of a new file").pressSequentially("half.h");
  await visit.press("Enter");
  await visit.shows('.files [aria-selected="true"]', "half.h");
  await visit.pasteSource(header);
  await visit.lists(".problems li", []);
  const expected = passwalk(["opt"], `${header}\n${main}`).replace("<stdin>", "main.c");
  assert.equal(await visit.savedIr(), expected);
});

pageTest("the language can be chosen", async (visit) => {
  await visit.showTab("Source");
  await visit.page.getByLabel("Language").selectOption("LLVM IR");
  await visit.shows(".problems .error", "line 1:1");
});

pageTest("each file keeps its own undo history", async (visit) => {
  await visit.drop("main.c", "int first;");
  await visit.pasteSource("int second;");
  await visit.page.getByLabel("Name of a new file").pressSequentially("more.c");
  await visit.press("Enter");
  await visit.shows('.files [aria-selected="true"]', "more.c");
  await visit.page.locator(".cm-focused").waitFor();
  await visit.page.keyboard.type("int third;");
  await visit.lists(".cm-line", ["int third;"]);
  await visit.showTab("main.c");
  await visit.shows(".cm-content", "second");
  await visit.page.locator(".cm-content").press("ControlOrMeta+z");
  await visit.shows(".cm-content", "first");
});

// Finding one's way in the history of a real program.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const PROGRAM = `int d[4][4];
static int twice(int x) { return x * 2; }
void close_over(int k) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      d[i][j] += d[i][k];
}
int main(void) {
  close_over(1);
  return twice(d[0][0]);
}`;

async function bring(visit: Visit, source: string, passes: string): Promise<void> {
  await visit.drop("program.c", source);
  await visit.settled();
  await visit.button("Edit the pipeline as text").click();
  await visit.page.locator("#pipeline-text").fill(passes);
  await visit.press("Enter");
  await visit.shows(".history-list", passes.split(",")[0] ?? "");
  await visit.settled();
}

async function chooseFunction(visit: Visit, name: string): Promise<void> {
  await visit.page.locator(".function-menu button").first().click();
  await visit.page.getByPlaceholder("Find a function").fill(name);
  await visit.press("Enter");
  await visit.shows(".function-menu", name);
}

const sourceLine = (visit: Visit, text: string) =>
  visit.page.locator(".cm-line", { hasText: text }).first();

pageTest("the keys and the slider keep to a lock, and a reload keeps it", async (visit) => {
  await bring(visit, PROGRAM, "sroa,instcombine,loop-rotate,licm");
  await chooseFunction(visit, "@twice");
  await visit.press("l");
  await visit.shows(".count-steps", "step 0 of 2 shown");
  await visit.lists(".history-list .row.pass .row-title", ["input", "sroa", "instcombine"]);
  await visit.press("ArrowRight", "ArrowRight", "ArrowRight");
  await visit.shows(".reason-head", "make %mul a shift");
  await visit.page.getByLabel("Step", { exact: true }).fill("1");
  await visit.shows(".reason-head", "promote %x.addr");

  await visit.page.waitForTimeout(600);
  await visit.reload();
  await visit.shows(".history-lock", "@twice");
  await visit.button("Lock onto this function").click();
  await visit.shows(".count-steps", /of \d+$/);
});

pageTest("the filter takes words of reasons, and leaves the step in view", async (visit) => {
  await bring(visit, PROGRAM, "sroa,instcombine,loop-rotate,licm");
  await visit.press("ArrowRight");
  const title = await visit.page.locator(".row.step[aria-current] .row-title").innerText();
  await visit.page.getByLabel("Filter steps").fill("loop-carried MISSED");
  await visit.press("Enter");
  await visit.lists(".history-list .row.pass .row-title", ["input", "sroa", "licm"]);
  await visit.shows(".row[aria-current]", title);
  await visit.press(" ");
  await visit.shows(".why", /\(d\[i\]\[k\]\).*loop-carried/);
});

pageTest("a line of C and an instruction each tell their story", async (visit) => {
  await bring(visit, PROGRAM, "sroa,instcombine,loop-rotate,licm");
  await sourceLine(visit, "static int twice").click();
  await visit.shows(".trail-fate", /begins as \d+ instructions, and ends the pipeline as 2/);
  await visit.shows(".trail-remains", "shl");
  await visit.page.locator(".trail-steps button").last().click();
  await visit.shows(".reason-head", "make %mul a shift");

  await visit.press("End");
  await chooseFunction(visit, "@close_over");
  const load = visit.page.locator(".ir-list .line", { hasText: "= load" }).first();
  await load.hover();
  await load.getByLabel("Why is this still here?").click();
  await visit.shows(".trail-refusals", "loop-carried dependence");
  await visit.press("Escape");
  await visit.lists(".trail", []);
});

pageTest("the C follows the menu, and the assembly follows a line of C", async (visit) => {
  await bring(visit, await readFile("tests/programs/graph.c", "utf8"), "sroa");
  await visit.page.locator(".function-menu button").first().click();
  await visit.page.getByRole("option", { name: "@relax" }).click();
  await eventually(async () => {
    const pane = await visit.page.locator(".cm-scroller").boundingBox();
    const heading = await sourceLine(visit, "int relax(").boundingBox();
    assert(pane && heading && heading.y >= pane.y && heading.y < pane.y + pane.height);
  });
  await chooseFunction(visit, "@main");
  await eventually(async () => assert(await sourceLine(visit, "int main(").isVisible()));
  await visit.showTab("Assembly");
  await visit.page.locator(".cm-scroller").evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await visit.page.locator(".cm-line", { hasText: "printf" }).last().click();
  await visit.page.mouse.move(0, 0);
  await visit.shows(".cm-picked", "printf");
  await eventually(async () => {
    const list = await visit.page.locator(".assembly .list").boundingBox();
    const line = await visit.page.locator(".assembly .of-source").first().boundingBox();
    assert(list && line && line.y >= list.y && line.y < list.y + list.height);
  });
  assert((await visit.page.locator(".assembly .list").evaluate((it) => it.scrollTop)) > 0);
});

pageTest("the overview leads to where a pass changed a function", async (visit) => {
  await bring(visit, PROGRAM, "sroa,instcombine,loop-rotate,licm");
  await visit.showTab("Overview");
  await visit.button(/^loop-rotate in @close_over/).click();
  await visit.shows(".reason-pass", "loop-rotate");
  await visit.shows(".function-menu", "@close_over");
  await visit.button("Executed").click();
  await visit.button(/^licm in @close_over: −/).waitFor();
});

pageTest(
  "a parameter that only LLVM has gets a note, and printed text is offered",
  async (visit) => {
    await bring(visit, PROGRAM, "sroa,simplifycfg<bonus-inst-threshold=1>,print<loops>");
    await visit.shows("body", "has no effect on ours");
    await visit.showTab("Run");
    await visit.shows("body", "printed_by_passes.txt");
  },
);

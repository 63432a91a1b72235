// Weights on the CFG, and the Analyses view.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const PROGRAM = await readFile("tests/graph/program.ll", "utf8");

async function analyse(visit: Visit, label: string): Promise<void> {
  await visit.showTab("Analyses");
  await visit.page.getByLabel("Analysis", { exact: true }).selectOption({ label });
}

pageTest("pointing at a block rings its dominance frontier", async (visit) => {
  await visit.drop("program.ll", PROGRAM);
  await visit.shows(".graph-title", "then");
  await visit.button("Instructions").click();
  await visit.lists(".graph-line", []);
  await visit.page.locator('.graph-node[data-name="%then"]').hover();
  await visit.lists(".graph-node.related .graph-title", ["step"]);
  await visit.shows(".graph-remark", "dominated by %body. Its dominance frontier is %step.");
});

pageTest("liveness is stepped round by round, and saved as an answer key", async (visit) => {
  await visit.drop("program.ll", PROGRAM);
  await analyse(visit, "Liveness");
  const latch = '.graph-node[data-name="%step"] .graph-note text:last-child';
  await visit.lists(latch, ["in   %a, %sum, %i", "out  %a, %sum, %i"]);
  await visit.button("Start the analysis again").click();
  await visit.lists(latch, ["in   ∅", "out  ∅"]);
  await visit.button("Next round").click();
  await visit.lists(latch, ["in   %i", "out  ∅"]);
  await visit.shows(".graph-stage", "round 1 of 3");

  const sets = JSON.parse((await visit.download("Save as JSON")).text);
  assert.deepEqual(sets.blocks.at(-1).in, ["%sum"]);
});

pageTest("each analysis draws, and follows the cursor", async (visit) => {
  await visit.drop("program.ll", PROGRAM);
  const sights = {
    Dominators: "DF   %step",
    "Post-dominators": "(exit)",
    Loops: "latch",
    "Call graph": "@main",
    "Reaching definitions": "%sum#2",
    "Constants (sccp)": "⊥",
    "Available expressions": "%a * 40",
  };
  for (const [label, sight] of Object.entries(sights)) {
    await analyse(visit, label);
    await visit.shows(".graph-node", sight);
  }
  await visit.press("End");
  await visit.shows(".graph-node", /%i\S* slt 120/);
});

pageTest("dataflow is stepped block by block, with its equations and as a table", async (visit) => {
  await visit.drop("program.ll", PROGRAM);
  await analyse(visit, "Liveness");
  await visit.button("Start the analysis again").click();
  await visit.shows(".graph-equations", "out = ∪ in(S), over the successors S");
  await visit.button("Next block").click();
  await visit.shows(".graph-caption", "Round 1 visits %done");
  await visit.button("Next block").click();
  await visit.shows(".graph-stage", "round 1 of 3, block 2 of 6");
  await visit.shows(
    ".graph-equations",
    "in(%step) = gen ∪ (out − kill) = {%i} ∪ (∅ − {%i}) = {%i}",
  );
  assert.equal((await visit.download("Save as SVG")).name, "main.liveness.round-1.block-2.svg");

  await visit.button("Table").click();
  await visit.lists(".graph-rounds .current", ["{%i}", "∅"]);
  await visit.page.locator(".graph-rounds tbody tr:nth-child(2) td").nth(6).click();
  await visit.shows(".graph-stage", "round 2 of 3, block 2 of");
  await visit.lists(".graph-rounds .current", ["{%a, %sum, %i}", "{%a, %sum, %i}"]);
});

pageTest("value numbering keeps its instruction and its row in view", async (visit) => {
  const sums = Array.from({ length: 40 }, (_, n) => `%v${n + 1} = add i32 %v${n}, ${n}`);
  const code = [...sums, "%again = add i32 %v0, 0", "ret i32 %again"].join("\n");
  await visit.drop("long.ll", `define i32 @f(i32 %v0) {\n${code}\n}\n`);
  await analyse(visit, "Local value numbering");
  await visit.shows(".graph-stage", "instruction 42 of 42");
  const sights = { 2: "%v2", 25: "%v25", 41: "%again", 40: "%v40" };
  for (const [stage, name] of Object.entries(sights)) {
    await visit.page.getByLabel("The analysis's instruction").fill(stage);
    await visit.shows(".graph-caption", `${name} is add`);
    const marked = visit.page.locator(".graph-line.graph-changed", { hasText: name });
    await eventually(async () => {
      const pane = await visit.page.locator(".graph-surface").boundingBox();
      const lines = await Promise.all((await marked.all()).map((line) => line.boundingBox()));
      assert.equal(lines.length, 2, "the instruction and its row");
      for (const line of lines) {
        assert(pane && line, name);
        assert(line.y >= pane.y && line.y + line.height <= pane.y + pane.height, name);
      }
    });
  }
  await visit.button("Instructions").click();
  await visit.lists(".graph-line:not(.graph-note)", []);
  await visit.button("Instructions").click();
  await visit.shows(".graph-line", "= add i32");
});

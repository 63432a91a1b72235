// Graphs of real programs can be read: their text is never small, and one can find one's way in them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const LEAST_PIXELS = 11;

const ANALYSES = [
  ["Dominators", "Dominator tree"],
  ["Post-dominators", "Post-dominator tree"],
  ["Loops", "Loops"],
  ["Call graph", "Call graph"],
  ["Liveness", "Liveness"],
  ["Reaching definitions", "Reaching definitions"],
  ["Available expressions", "Available expressions"],
  ["Constants (sccp)", "Constants"],
] as const;

/** Each program, its function of most blocks, and whether it uses the heap. */
const PROGRAMS = [
  ["lalr.c", "@build_tables", false],
  ["graph.c", "@main", true],
  ["visitor.c", "@main", true],
] as const;

async function openProgram(visit: Visit, file: string, passes: string): Promise<void> {
  await visit.drop(file, await readFile(`tests/programs/${file}`, "utf8"));
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill(passes);
  await visit.press("Enter");
  await visit.lists(".chips .chip-name", passes.split(","));
  await visit.settled();
}

async function lookAt(visit: Visit, name: string): Promise<void> {
  await visit.page.getByTitle("Choose a function").first().click();
  await visit.page.locator(".choice-title").getByText(name, { exact: true }).click();
}

/** How many texts the pictures have, the size on screen of the smallest, and those that are cut off. */
function measure(visit: Visit, picture = ".graph-surface") {
  return visit.page.locator(picture).evaluate(async (surface) => {
    await Promise.allSettled(document.getAnimations().map((it) => it.finished));
    const pane = surface.getBoundingClientRect();
    const texts = [...surface.querySelectorAll("text")];
    const sizes = texts.map((text) => {
      const matrix = text.getScreenCTM();
      return Number.parseFloat(getComputedStyle(text).fontSize) * (matrix?.a ?? 0);
    });
    const cutOff = texts.filter((text) => {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      return (
        Math.max(pane.left - left, right - pane.right, pane.top - top, bottom - pane.bottom) > 1
      );
    });
    const least = Math.min(...sizes);
    return { count: texts.length, least, cutOff: cutOff.map((text) => text.textContent) };
  });
}

async function assertFitsReadably(visit: Visit, title: string, pixels = LEAST_PIXELS) {
  await visit.page.locator(`.graph-surface[aria-label^="${title}"]`).waitFor();
  await visit.button("Fit the graph").click();
  await eventually(async () => {
    const { count, least, cutOff } = await measure(visit);
    assert(count > 0, `${title} has no text`);
    assert(least >= pixels, `${title} has text of ${least} pixels`);
    assert.deepEqual(cutOff, [], `${title} is cut off`);
  });
}

for (const [file, name, hasHeap] of PROGRAMS) {
  pageTest(`no text in a fitted graph of ${file} is under 11 pixels`, async (visit) => {
    await openProgram(visit, file, "mem2reg,poolalloc");
    await lookAt(visit, name);
    await visit.showTab("CFG");
    await assertFitsReadably(visit, `CFG of ${name}`);
    await visit.showTab("Analyses");
    for (const [label, title] of ANALYSES) {
      await visit.page.getByLabel("Analysis", { exact: true }).selectOption({ label });
      await assertFitsReadably(visit, title);
    }
    await visit.showTab("Heap");
    for (const phase of ["Local", "Bottom-up", "Top-down"]) {
      await visit.button(phase).click();
      await assertFitsReadably(visit, `${phase} graph of ${name}`);
    }
    if (hasHeap) {
      await visit.showTab("Pools");
      await visit.page.locator(".heap-maps text").first().waitFor();
      assert((await measure(visit, ".heap-maps")).least >= LEAST_PIXELS);
      const legend = visit.page.locator(".pool-legend");
      assert.equal(await legend.evaluate((it) => it.scrollHeight - it.clientHeight), 0);
    }
  });
}

pageTest("a fitted graph refits to its pane, and grows with the page's text", async (visit) => {
  await openProgram(visit, "graph.c", "mem2reg");
  await lookAt(visit, "@relax");
  await assertFitsReadably(visit, "CFG of @relax");
  await visit.page.setViewportSize({ width: 1200, height: 560 });
  await visit.page.evaluate(() => document.documentElement.style.setProperty("font-size", "20px"));
  await eventually(async () => {
    const { least, cutOff } = await measure(visit);
    assert(least >= (LEAST_PIXELS * 20) / 16, `the text is ${least} pixels`);
    assert.deepEqual(cutOff, []);
  });
});

pageTest("zooming out drops instructions and then folds loops", async (visit) => {
  await openProgram(visit, "lalr.c", "mem2reg");
  await lookAt(visit, "@build_tables");
  await visit.shows(".graph-line", "alloca");
  await visit.page.locator(".graph-overview").waitFor();
  const zoomOutUntil = (check: () => Promise<void>) =>
    eventually(async () => {
      await visit.button("Zoom out").click();
      const { least } = await measure(visit);
      assert(least >= LEAST_PIXELS);
      await check();
    });
  await zoomOutUntil(async () => assert.deepEqual(await visit.texts(".graph-line"), []));
  await visit.lists(".graph-folded", []);
  await zoomOutUntil(async () =>
    assert.match((await visit.texts(".graph-folded")).join(), /loop of/),
  );
  await eventually(async () => {
    await visit.button("Zoom in").click();
    assert((await visit.texts(".graph-line")).length > 0);
  });
});

pageTest("a loop folds by its handle or by Enter, and stands in for its blocks", async (visit) => {
  await visit.drop("program.ll", await readFile("tests/graph/program.ll", "utf8"));
  await visit.shows(".graph-title", "then");
  await visit.button("Instructions").click();
  await visit.lists(".graph-line", []);
  const all = await visit.texts(".graph-title");
  await visit.page.locator(".graph-handle").click();
  await visit.lists(".graph-folded .graph-badge", ["loop of 4"]);
  await visit.showTab("IR");
  await visit.clickInIr("%then");
  await visit.shows(".graph-folded.selected", "loop of 4");
  await visit.page.locator(".graph-surface").press("Enter");
  await visit.lists(".graph-title", all);
});

pageTest("the overview says where one is, and moves there", async (visit) => {
  await openProgram(visit, "lalr.c", "mem2reg");
  await lookAt(visit, "@build_tables");
  await visit.page.locator('.graph-surface[aria-label="CFG of @build_tables"]').waitFor();
  const top = async () => Number(await visit.page.locator(".graph-seen").getAttribute("y"));
  const before = await top();
  await visit.page.locator(".graph-overview").click();
  await eventually(async () => assert((await top()) > before + 500));
  assert((await measure(visit)).cutOff.includes("entry"));
});

pageTest("the view follows a missed step to its instruction", async (visit) => {
  await openProgram(visit, "graph.c", "mem2reg,loop-rotate,licm");
  await visit.page.getByLabel("Filter steps").fill("missed");
  await visit.page.locator(".row.step", { hasText: "missed" }).last().click();
  await visit.shows(".graph-line.graph-subject", "load");
  await eventually(async () => assert(!(await measure(visit)).cutOff.includes("▸")));
});

pageTest("the heap comes first, and a node's facts leave it in sight", async (visit) => {
  await openProgram(visit, "visitor.c", "mem2reg");
  await visit.press("End");
  await lookAt(visit, "@main");
  await visit.showTab("Heap");
  await visit.shows(".graph-folded", "other memory");
  await eventually(async () => assert.deepEqual((await measure(visit)).cutOff, []));
  const origin = visit.page.locator(".graph-node", { hasText: "struct origin" });
  await origin.locator(".graph-title").click();
  await visit.shows(".heap-node h3", "struct origin");
  await eventually(async () => assert(!(await measure(visit)).cutOff.includes("struct origin")));
  await visit.shows(".graph-field-name", "column");
});

pageTest("a fitted graph stays readable and loses no step under a held key", async (visit) => {
  await openProgram(visit, "lalr.c", "mem2reg");
  await assertFitsReadably(visit, "CFG of");
  for (let step = 0; step < 40; step++) {
    await visit.page.keyboard.down("ArrowRight");
  }
  await visit.page.keyboard.up("ArrowRight");
  await visit.shows(".count-steps", "step 40 of");
  await eventually(async () => {
    assert((await visit.texts(".graph-node:is(.graph-changed, .graph-subject)")).length > 0);
    const { least, cutOff } = await measure(visit);
    assert(least >= LEAST_PIXELS);
    assert.deepEqual(cutOff, []);
  });
});

// The Heap view.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const STRUCTURES = '.graph-node[class*="graph-structure-"]';

async function lookAt(visit: Visit, name: string): Promise<void> {
  await visit.page.locator(".graph-tools .function-menu > button").click();
  await visit.page.locator(".choice-title").getByText(name, { exact: true }).click();
}

async function openExample(visit: Visit, title: string, name: string): Promise<void> {
  await visit.open(title);
  await visit.press("End");
  await visit.showTab("Heap");
  await lookAt(visit, name);
}

pageTest("two lists are one node in their constructor, and two in main", async (visit) => {
  await openExample(visit, "Two lists", "@push");
  await visit.lists(`${STRUCTURES} .graph-badge`, ["HM"]);
  await lookAt(visit, "@main");
  await visit.lists(`${STRUCTURES} .graph-badge`, ["HMRC", "HMRC"]);
  await visit.lists(".graph-field-name", ["value", "next", "value", "next"]);
  await visit.shows(".graph-legend", "the whole program");
  const colours = await visit.page
    .locator(`${STRUCTURES} .graph-bar`)
    .evaluateAll((bars) => bars.map((bar) => getComputedStyle(bar).fill));
  assert.equal(new Set(colours).size, 2);

  await visit.page.locator(STRUCTURES).first().click();
  await visit.shows('[aria-label="Allocation sites"]', /@malloc.*\(@push/);
  await visit.shows('[aria-label="Accesses"]', /read by.*\(@sum/);
  await visit.shows('[aria-label="Why it is one node"]', "may be any of its inputs");

  assert.match((await visit.download("Save as DOT")).text, /shape=record/);

  await visit.button("Local").click();
  await visit.lists(STRUCTURES, []);
  await visit.shows(".graph-call", "call @push");
});

pageTest("Bottom-up is stepped one clone and one merge at a time", async (visit) => {
  await openExample(visit, "Two lists", "@main");
  await visit.shows(".graph-caption", "2 disjoint heap structures");
  await visit.button("Start the analysis again").click();
  await visit.lists(STRUCTURES, []);
  await visit.button("Next stage").click();
  await visit.shows(".graph-caption", "The graph of @push is cloned");
  await visit.lists(`${STRUCTURES}.graph-added .graph-badge`, ["HM"]);
  await visit.button("Next stage").click();
  await visit.shows(".graph-caption", "are merged with those of the call");
  await eventually(async () =>
    assert.equal((await visit.texts(".graph-node.graph-call")).length, 3),
  );
});

pageTest("addList's list is incomplete until its callers are merged in", async (visit) => {
  await openExample(visit, "addList", "@addList");
  await visit.button("Local").click();
  await visit.lists(`${STRUCTURES} .graph-badge`, ["HMR"]);
  await visit.button("Top-down").click();
  await visit.lists(`${STRUCTURES} .graph-badge`, ["HMRC", "HMRC"]);
  await visit.page.getByText("Legend", { exact: true }).click();
  await visit.page.getByText("a shadow node is").waitFor();
});

pageTest(
  "Andersen and Steensgaard step through their constraints, and a table compares all",
  async (visit) => {
    await openExample(visit, "Two lists", "@main");
    const menu = visit.page.getByLabel("Pointer analysis");
    for (const [analysis, rule] of [
      ["Andersen", "⊇"],
      ["Steensgaard", ") = pts("],
    ] as const) {
      await menu.selectOption(analysis);
      // One `malloc` makes both lists.
      await visit.lists(`${STRUCTURES} .graph-badge`, ["H"]);
      await visit.button("Start the analysis again").click();
      await visit.shows(".graph-caption", "At first nothing points anywhere");
      await visit.lists(".graph-edge", []);
      await eventually(async () => {
        await visit.button("Next stage").click();
        assert((await visit.texts(".graph-caption")).join().includes(rule));
      });
    }
    await menu.selectOption("Aliases");
    await lookAt(visit, "@push");
    await visit.shows(".alias-table thead", /Basic.*TBAA.*Steensgaard.*Andersen.*DSA/s);
    await visit.lists(".alias-table tbody td", ["no", "no", "may", "may", "no"]);
  },
);

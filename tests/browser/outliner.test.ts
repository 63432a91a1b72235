// The Assembly and Outliner views.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const EXAMPLE = "Outlining repeated machine code";

async function savedAssembly(visit: Visit): Promise<string> {
  return (await visit.download("Save the assembly at this step")).text;
}

async function openExample(visit: Visit): Promise<void> {
  await visit.open(EXAMPLE);
  await visit.showTab("Assembly");
  await visit.showTab("Outliner");
}

async function goBeforeOutlining(visit: Visit): Promise<void> {
  await visit.page.locator(".candidate").first().click();
  await visit.shows('.row[aria-current="step"]', "outline 3 copies");
  await visit.page.locator(".row", { hasText: "round 1: find the repeats" }).click();
  await visit.shows('.row[aria-current="step"]', "round 1");
}

pageTest("an outlining is stepped through, and rolled back", async (visit) => {
  await openExample(visit);
  await goBeforeOutlining(visit);
  const plain = await savedAssembly(visit);
  assert(!plain.includes("OUTLINED"));

  await visit.page.locator(".candidate").first().click();
  await visit.shows(".assembly .line.added", /(call|jmp) OUTLINED_FUNCTION_0/);
  await visit.shows(".candidates .open .candidate-sum", /\d+ − \d+ − \d+ = \d+|copies/);
  await visit.page.locator(".occurrence .line.removed").first().waitFor();
  await visit.shows(".assembly-tools", "Not checked");
  assert((await savedAssembly(visit)).includes("OUTLINED_FUNCTION_0:"));

  // The first sub-step adds the function, and each later one replaces a copy.
  await visit.press("ArrowDown");
  await visit.shows('.row[aria-current="step"]', "add OUTLINED_FUNCTION_0");
  await visit.lists(".assembly .line.removed", []);
  await visit.press("ArrowDown");
  await visit.page.locator(".assembly .line.removed").first().waitFor();

  const rollBack = async () => {
    await visit.button("Roll back to here").click();
    await visit.settled();
    await visit.press("End");
  };
  await visit.page.locator(".candidate").first().click();
  await visit.shows('.row[aria-current="step"]', "outline 3 copies");
  await rollBack();
  await eventually(async () => {
    const saved = await savedAssembly(visit);
    assert(saved.includes("OUTLINED_FUNCTION_0:") && !saved.includes("OUTLINED_FUNCTION_1"));
  });

  await goBeforeOutlining(visit);
  await rollBack();
  await visit.button("Add machine-outliner").waitFor();
  assert.equal(await savedAssembly(visit), plain);
});

pageTest("a vetoed outlining leaves its copies", async (visit) => {
  await openExample(visit);
  await visit.page.locator(".candidate").first().click();
  await visit.page.locator(".assembly .line.added").first().waitFor();
  await visit.button("Veto").click();
  await visit.shows(".candidates > :first-child", "vetoed");
  await visit.press("End");
  await eventually(async () => {
    const saved = await savedAssembly(visit);
    assert(!saved.includes("OUTLINED_FUNCTION_0") && saved.includes("OUTLINED_FUNCTION_1:"));
  });
});

pageTest("a profile's threshold trades bytes for instructions", async (visit) => {
  await openExample(visit);
  await visit.button("Profile").click();
  await visit.button("Add profile-run").click();
  await visit.shows(".threshold tr.current .saved", "%");
  const [cautious] = await visit.texts(".outliner-sizes strong");
  await visit.button("10000").click();
  await visit.shows(".threshold tr.current th", "10000");
  await eventually(async () => {
    const [eager = ""] = await visit.texts(".outliner-sizes strong");
    assert.notEqual(eager, cautious);
    const [before = 0, after = 0] = eager.match(/\d+/g)?.map(Number) ?? [];
    await visit.shows(".threshold tr.current .saved", `${before - after} (`);
  });

  await visit.button("Suffix tree").click();
  await visit.shows(".outliner .graph", "outlined");
  await visit.button("By line").click();
  await visit.shows(".source-repeat", "places, the same");
});

pageTest("assembly has three stages and two syntaxes, and is linked to its IR", async (visit) => {
  await visit.press("End");
  await visit.showTab("Assembly");
  await visit.shows(".assembly .bytes", "c3");
  await visit.button("Selected").click();
  await visit.shows(".assembly .code", /cmp v\d+/);
  await visit.button("Allocated").click();
  await visit.shows(".places", "rdi");
  await visit.button("AT&T").click();
  await visit.shows(".assembly .code", "%edi");

  await visit.page.locator(".assembly .line", { hasText: "= add" }).first().click();
  await visit.page.locator(".live-range.selected").first().waitFor();
  const statement = visit.page.locator(".cm-line", { hasText: "+=" }).first();
  await statement.hover();
  await visit.shows(".assembly .line.of-source", "= add");
  await visit.showTab("IR");
  await visit.shows(".line:has(.name.selected)", "= add");
});

pageTest("a pass on the IR is added before the back end", async (visit) => {
  await visit.open(EXAMPLE);
  await visit.button("Add pass").click();
  await visit.page.getByRole("option", { name: /^dce/ }).click();
  await visit.lists(".chip-name", ["mem2reg", "instcombine", "dce", "codegen", "machine-outliner"]);
});

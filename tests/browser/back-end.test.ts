// The Back end view.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const EXAMPLE = "Colouring registers";

async function savedAssembly(visit: Visit): Promise<string> {
  await visit.press("End");
  return (await visit.download("Save the assembly at this step")).text;
}

function buildAndRun(assembly: string): string {
  const folder = mkdtempSync(join(tmpdir(), "passwalk-"));
  try {
    writeFileSync(join(folder, "saved.s"), assembly);
    execFileSync("cc", ["saved.s", "-o", "saved"], { cwd: folder });
    return execFileSync(join(folder, "saved"), { encoding: "utf8" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function stepNumber(visit: Visit): Promise<number> {
  const [text = ""] = await visit.texts(".count-steps");
  return Number(text.match(/\d+/)?.[0]);
}

async function goToStart(visit: Visit): Promise<void> {
  await visit.press("Home");
  await eventually(async () => assert.equal(await stepNumber(visit), 0));
}

async function stepTo(visit: Visit, title: string): Promise<void> {
  for (let step = await stepNumber(visit); step < 200; step++) {
    await visit.press("ArrowRight");
    await eventually(async () => assert.equal(await stepNumber(visit), step + 1));
    if ((await visit.texts(".reason-head")).some((it) => it.includes(title))) return;
  }
  assert.fail(`no step has "${title}"`);
}

async function useThreeRegisters(visit: Visit): Promise<void> {
  await visit.page.getByLabel("Registers:").fill("3");
  await visit.shows(".back-end-tools", "Registers: 3");
  await visit.settled();
  await visit.page.locator(".workings").focus();
}

pageTest(
  "a function is coloured with three registers, and runs after a vetoed coalescing",
  async (visit) => {
    await visit.open(EXAMPLE);
    await useThreeRegisters(visit);
    const coalesced = await savedAssembly(visit);
    await goToStart(visit);
    await stepTo(visit, "build the interference graph");
    await visit.shows(".workings h3", "Interference in @dot, with K = 3");
    const nodes = visit.page.locator(".workings .graph-node");
    const count = await nodes.count();
    await stepTo(visit, "coalesce");
    await eventually(async () => assert.equal(await nodes.count(), count - 1));

    await visit.button("Veto").click();
    await visit.settled();
    await stepTo(visit, "apart from");
    await eventually(async () => assert.equal(await nodes.count(), count));
    await stepTo(visit, "allocate registers");
    await eventually(async () => {
      const homes = new Set(await visit.texts(".workings .graph-badge"));
      assert(homes.delete("spill") && homes.size > 0);
      assert([...homes].every((it) => ["rdi", "rbx", "r12"].includes(it)));
    });

    const vetoed = await savedAssembly(visit);
    assert.notEqual(vetoed, coalesced);
    assert.equal(buildAndRun(vetoed), "32 -3\n");
  },
);

pageTest("patterns, the ready list, intervals and the comparison are shown", async (visit) => {
  await visit.open(EXAMPLE);
  await goToStart(visit);
  await stepTo(visit, "select instructions");
  await visit.shows(".workings .figure", "= load");
  await stepTo(visit, "schedule %entry");
  await visit.press("ArrowDown");
  await visit.shows(".workings caption", "Ready list in cycle 0");
  await visit.page.locator(".workings .graph-critical").first().waitFor({ state: "attached" });

  await visit.button("Linear scan").click();
  await visit.button("Schedule").click();
  await visit.lists(".chip-name", [
    "mem2reg",
    "instcombine",
    "x86-isel",
    "regalloc<linear-scan>",
    "prologepilog",
  ]);
  await useThreeRegisters(visit);
  await goToStart(visit);
  await stepTo(visit, "spill v");
  await visit.shows(".workings .current", "spilled");
  await visit.shows(".workings td", /v\d+ in rbx/);

  await visit.page.locator(".back-end-tools").getByRole("button", { name: "Compare" }).click();
  await visit.shows(".workings td", "regalloc2");
  await visit.button("Add profile-run").click();
  await visit.settled();
  await visit.press("End");
  await visit.shows(".workings p", "the profile says");
  await visit.shows(".workings .current", "this branch");
});

// axe-core's rules, over every view and dialog, in both themes.

import assert from "node:assert/strict";
import axe from "axe-core";
import type { Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

/** An example that gives a view something to show. The others make do with the first. */
const EXAMPLE_FOR: Record<string, string> = {
  Vector: "Vectorizing, where the target decides",
  Heap: "Two lists",
  Pools: "Two lists, two pools",
  Assembly: "Outlining repeated machine code",
  "Back end": "Colouring registers",
  Outliner: "Outlining repeated machine code",
};

/** Gathers what is wrong, each thing once, with the place where it was first seen. */
class Findings {
  readonly places = new Map<string, string>();

  constructor(private readonly visit: Visit) {}

  async check(place: string): Promise<void> {
    const { page } = this.visit;
    await this.visit.settled();
    // A view draws when the worker has answered, so wait until nothing has changed for a while.
    await page.evaluate(quiet);
    await page.evaluate(`window.axe ?? eval(${JSON.stringify(axe.source)})`);
    const { violations } = await page.evaluate<axe.AxeResults>(
      "axe.run({ resultTypes: ['violations'] })",
    );
    for (const { id, nodes } of violations) {
      for (const { html, failureSummary } of nodes) {
        // A graph's node is named by its title. This rule would have all its code in the name too.
        if (id === "label-content-name-mismatch" && html.includes('role="option"')) {
          continue;
        }
        const finding = `${id}: ${html.slice(0, 160)}\n${failureSummary}`;
        this.places.set(finding, this.places.get(finding) ?? place);
      }
    }
  }

  assertNone(): void {
    const lines = [...this.places].map(([finding, place]) => `in ${place}, ${finding}`);
    assert(lines.length === 0, lines.join("\n\n"));
  }
}

/** This runs in the page. */
async function quiet(): Promise<void> {
  for (let before = ""; before !== document.body.innerHTML; ) {
    before = document.body.innerHTML;
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}

async function checkEveryTab(visit: Visit, findings: Findings): Promise<void> {
  const tabs = await visit.views();
  assert(tabs.length >= 8, `the tabs are ${tabs}`);
  for (const tab of tabs) {
    const example = EXAMPLE_FOR[tab];
    if (example !== undefined) {
      await visit.open(example);
      await visit.press("End");
    }
    await visit.showTab(tab);
    await findings.check(`the view ${tab}`);
  }
}

async function checkLoopViews(visit: Visit, findings: Findings): Promise<void> {
  await visit.open("Loops at -O3");
  await visit.button("Go to its next attempt").click();
  await visit.shows(".widened", "becomes");
  await findings.check("an attempt on a loop");
  await visit.showTab("Analyses");
  const rows = { "Scalar evolution": ".recurrence", Dependences: ".access-pair" };
  for (const [label, row] of Object.entries(rows)) {
    await visit.page.getByLabel("Analysis", { exact: true }).selectOption({ label });
    await visit.page.locator(row).first().click();
    await findings.check(label);
  }
}

for (const colorScheme of ["light", "dark"] as const) {
  pageTest(
    `every view and dialog is accessible in the ${colorScheme} theme`,
    async (visit) => {
      const findings = new Findings(visit);
      await findings.check("the first screen");
      await visit.press("ArrowRight", "ArrowRight");
      await visit.shows(".count-steps", "step 2 of");
      await findings.check("a step");
      await visit.press("h");
      await visit.pickLine("icmp");
      await findings.check("editing by hand");
      await checkEveryTab(visit, findings);
      await checkLoopViews(visit, findings);

      const openers = {
        "the help": () => visit.press("?"),
        Share: () => visit.button("Share").click(),
        "the menu": () => visit.page.locator(".document-menu > button").click(),
      };
      for (const [place, open] of Object.entries(openers)) {
        await open();
        await findings.check(place);
        await visit.press("Escape");
      }
      await visit.pasteSource("int main() { return missing; }");
      await findings.check("an error");
      await visit.open("SSA construction");
      await visit.shows(".lesson h3", /./);
      await findings.check("a lesson");
      findings.assertNone();
    },
    { colorScheme, reducedMotion: "reduce" },
  );
}

pageTest(
  "a phone's layout is accessible",
  async (visit) => {
    const findings = new Findings(visit);
    await findings.check("the first screen");
    await visit.showTab("History");
    await findings.check("the history");
    findings.assertNone();
  },
  { viewport: { width: 375, height: 667 }, reducedMotion: "reduce" },
);

// Long runs, and a worker that hangs or dies.

import assert from "node:assert/strict";
import { clang, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const FUNCTIONS = Array.from({ length: 20 }, (_, i) => `int f${i}(int x) { return x * 4; }`);
const MANY = clang(FUNCTIONS.join("\n"));

/** A worker runs `fault` for each slice of a pipeline, once it has read the input called many.ll. */
function whileRunningMany(fault: string) {
  const workerPrelude = `
    let isMany = false;
    let slice = 0;
    addEventListener("message", (event) => {
      const [name, query] = event.data;
      if (name.endsWith("::Open")) isMany = query[0].name === "many.ll";
      if (name.endsWith("::Advance") && isMany) { slice++; ${fault} }
    })`;
  return { workerPrelude };
}

/** A worker dies when `killWorker` tells it to. */
const MORTAL = {
  workerPrelude: `self.orders = new BroadcastChannel("kill"); orders.onmessage = () => reportError("a trap")`,
};

function killWorker({ page }: Visit): Promise<void> {
  return page.evaluate(() => new BroadcastChannel("kill").postMessage(null));
}

async function stepCount(visit: Visit): Promise<number> {
  return Number((await visit.texts(".count-steps"))[0]?.split(" of ")[1]);
}

pageTest(
  "a worker that dies is replaced, with the branch and the step intact",
  async (visit) => {
    await visit.press("ArrowRight");
    await visit.button("Veto").click();
    await visit.shows(".row[aria-current]", "vetoed");
    await visit.press("ArrowRight");
    await visit.shows(".count-steps", "step 2 of");
    const before = await visit.savedIr();

    await killWorker(visit);
    await visit.shows(".toast", /restarted.*a trap/);
    await visit.settled();
    assert.equal(await visit.savedIr(), before);
    await visit.press("ArrowLeft");
    await visit.shows(".row[aria-current]", "vetoed");
  },
  MORTAL,
);

pageTest(
  "a long run shows its progress, and can be stopped and continued",
  async (visit) => {
    await (await visit.dropLater("many.ll", MANY))();
    await visit.shows(".activity", "Running mem2reg");
    await visit.button("Stop").click();
    await visit.shows(".banner", "stopped");
    const stepsSoFar = await stepCount(visit);
    await visit.button("Continue").click();
    await visit.lists(".banner", []);
    await visit.settled();
    assert((await stepCount(visit)) > stepsSoFar);
  },
  whileRunningMany("for (const end = Date.now() + 120; Date.now() < end; );"),
);

pageTest(
  "a pass that kills the worker is replayed up to just before that",
  async (visit) => {
    await visit.drop("many.ll", MANY);
    await visit.shows(".banner", "stopped");
    await visit.press("End");
    await visit.shows(".row[aria-current]", "mem2reg");
    await visit.shows(".line.removed", "alloca");
  },
  whileRunningMany("if (slice === 28) { event.stopImmediatePropagation(); reportError('a trap') }"),
);

pageTest(
  "a worker that hangs can be stopped",
  async (visit) => {
    await (await visit.dropLater("many.ll", MANY))();
    await visit.page.locator(".activity.stalled").getByRole("button", { name: "Stop" }).click();
    await visit.shows(".banner", "stopped");
    await visit.open("Euclid's algorithm");
    await visit.shows(".ir-list", "@gcd");
  },
  whileRunningMany("while (slice === 10);"),
);

pageTest(
  "once loaded it needs no network, even for a new worker",
  async (visit) => {
    // The back end is downloaded when it is first used.
    await visit.showTab("Assembly");
    await visit.shows(".assembly", "ret");
    await visit.showTab("IR");
    const requests: string[] = [];
    await visit.page.context().route(/^http/, (route) => {
      requests.push(route.request().url());
      return route.abort();
    });
    await killWorker(visit);
    await visit.shows(".toast", /restarted/);
    await visit.open("Euclid's algorithm");
    await visit.shows(".ir-list", "@gcd");
    for (const view of await visit.views()) {
      await visit.showTab(view);
    }
    assert.deepEqual(requests, []);
  },
  MORTAL,
);

// Drops Duktape's IR on the page, and measures whether the page stays responsive and seeks as fast
// as it does in the smallest example.

import type { Visit } from "../harness.ts";
import { longest, report, taskTimes } from "./measure.ts";

const SMALLEST_EXAMPLE = "Euclid's algorithm";
const SEEKS = 200;
const WORST_RATIO = 2;
/** Past this, a click during loading would seem to have been ignored. */
const LONGEST_TASK_MS = 200;

/** How a seek is made: by the right arrow, or by the slider to anywhere in the history. */
type Seek = "step" | "jump";

/**
 * The time of each seek, from the input event until its lines are in the document and laid out.
 * This runs in the page.
 */
async function timeSeeks({ seek, count }: { seek: Seek; count: number }): Promise<number[]> {
  const slider = document.querySelector(".slider") as HTMLInputElement;
  const list = document.querySelector(".ir-list") as HTMLElement;
  const steps = Number(slider.max);
  const times: number[] = [];
  for (let index = 1; index <= count; index++) {
    const isAtEnd = Number(slider.value) === steps;
    const drawn = new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        resolve();
      });
      observer.observe(list, { attributeFilter: ["data-revision"] });
    });
    const began = performance.now();
    if (seek === "step") {
      dispatchEvent(new KeyboardEvent("keydown", { key: isAtEnd ? "Home" : "ArrowRight" }));
    } else {
      // Multiples of the golden ratio spread evenly, and are the same on every run.
      slider.value = String(1 + Math.floor(((index * 0.618034) % 1) * steps));
      slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }
    await drawn;
    list.getBoundingClientRect();
    times.push(performance.now() - began);
    // The pace of a held key.
    await new Promise((resolve) => setTimeout(resolve, 33));
  }
  return times;
}

async function medianSeek({ page }: Visit, seek: Seek): Promise<number> {
  const times = await page.evaluate(timeSeeks, { seek, count: SEEKS });
  return times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
}

async function measureSeeks(visit: Visit): Promise<Record<Seek, number>> {
  // The first round warms the browser's compilers up, and leaves the cursor mid-history.
  await medianSeek(visit, "jump");
  return { step: await medianSeek(visit, "step"), jump: await medianSeek(visit, "jump") };
}

async function measureLoading(visit: Visit, ir: string): Promise<void> {
  const drop = await visit.dropLater("duktape.ll", ir);
  const tasks = await taskTimes(visit, "CrRendererMain", async () => {
    await drop();
    await visit.shows(".document-menu", "duktape.ll");
    await visit.settled(300_000);
    await visit.shows(".ir-list", "@duk");
  });
  const steps = await visit.page.locator(".slider").getAttribute("max");
  const work = `reading ${(ir.length / 1e6).toFixed(1)} MB and running ${steps} steps`;
  const text = `${longest(tasks).toFixed(0)} ms, against ${LONGEST_TASK_MS} allowed`;
  report(longest(tasks) <= LONGEST_TASK_MS, `longest main-thread task while ${work}: ${text}`);
}

export async function measureSeeking(visit: Visit, duktape: string): Promise<void> {
  await visit.open(SMALLEST_EXAMPLE);
  const small = await measureSeeks(visit);
  await measureLoading(visit, duktape);
  const large = await measureSeeks(visit);
  for (const seek of ["step", "jump"] as const) {
    const ratio = large[seek] / small[seek];
    const times = `${large[seek].toFixed(1)} ms in Duktape against ${small[seek].toFixed(1)} ms`;
    report(ratio <= WORST_RATIO, `a ${seek} and its lines: ${times}, ${ratio.toFixed(2)} times`);
  }
}

// Drops Duktape's IR on the page, and measures whether the page stays responsive and seeks as fast
// as it does in the smallest example.

import { readFileSync } from "node:fs";
import { clang, Site, type Visit } from "./harness.ts";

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

async function measureLoading(visit: Visit, ir: string) {
  const drop = await visit.dropLater("duktape.ll", ir);
  const tasks = await visit.page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((entries) => {
      durations.push(...entries.getEntries().map((entry) => entry.duration));
    }).observe({ type: "longtask" });
    return durations;
  });
  const began = performance.now();
  await drop();
  await visit.shows(".document-menu", "duktape.ll");
  await visit.settled(300_000);
  const seconds = (performance.now() - began) / 1000;
  await visit.shows(".ir-list", "@duk");
  return { seconds, longestTask: Math.max(0, ...(await tasks.jsonValue())) };
}

function report(holds: boolean, text: string): void {
  console.log(`${holds ? "ok  " : "FAIL"} ${text}`);
  if (!holds) {
    process.exitCode = 1;
  }
}

const ir = clang(readFileSync("/usr/share/duktape/duktape.c", "utf8"), "-I/usr/share/duktape");
const site = await Site.start(process.env.PASSWALK_SITE ?? "target/site-release");
try {
  const visit = await site.visit();
  await visit.open(SMALLEST_EXAMPLE);
  const small = await measureSeeks(visit);
  const { seconds, longestTask } = await measureLoading(visit, ir);
  const large = await measureSeeks(visit);

  const steps = await visit.page.locator(".slider").getAttribute("max");
  const megabytes = (ir.length / 1e6).toFixed(1);
  console.log(`Duktape: ${megabytes} MB read and ${steps} steps run in ${seconds.toFixed(1)} s`);
  // The browser reports no task under 50 ms.
  const task = longestTask === 0 ? "under 50" : longestTask.toFixed(0);
  report(longestTask <= LONGEST_TASK_MS, `longest main-thread task while loading: ${task} ms`);
  for (const seek of ["step", "jump"] as const) {
    const ratio = large[seek] / small[seek];
    const times = `${large[seek].toFixed(1)} ms against ${small[seek].toFixed(1)} ms`;
    report(ratio <= WORST_RATIO, `a ${seek} and its lines: ${times}, ${ratio.toFixed(2)} times`);
  }
  report(visit.faults.length === 0, `errors in the page: ${visit.faults.join("\n") || "none"}`);
} finally {
  await site.stop();
}

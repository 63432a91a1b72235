// Holds the right arrow down through every example, and looks for the longest main-thread task.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Visit } from "../harness.ts";
import { longest, report, taskTimes } from "./measure.ts";

const LONGEST_TASK_MS = 50;
const KEY_REPEAT_MS = 33;
const MOST_STEPS = 60;

export async function measureHeldKey(visit: Visit): Promise<void> {
  await visit.page.locator(".document-menu > button").click();
  await visit.shows(".choice-title", "Euclid");
  // A lesson holds its steps back, and a new draft has none.
  const declared = readFileSync("web/src/examples.rs", "utf8");
  const titles = await visit.texts(".choice-title");
  const isExample = (title: string) => declared.includes(`"${title}"`);
  const examples = titles.filter(isExample);
  await visit.press("Escape");
  let [worst, worstExample, total] = [0, "", 0];
  for (const example of examples) {
    await visit.open(example);
    const slider = visit.page.locator(".slider");
    const steps = Math.min(MOST_STEPS, Number(await slider.getAttribute("max")));
    const times = await taskTimes(visit, "CrRendererMain", async () => {
      for (let step = 0; step < steps; step++) {
        await Promise.all([visit.page.keyboard.down("ArrowRight"), sleep(KEY_REPEAT_MS)]);
      }
      await visit.page.keyboard.up("ArrowRight");
      await sleep(300);
    });
    // No key may have been lost.
    await visit.shows(".count-steps", `step ${steps} of`);
    total += steps;
    if (longest(times) > worst) {
      [worst, worstExample] = [longest(times), example];
    }
  }
  const scope = `${total} steps of ${examples.length} examples`;
  const text = `${worst.toFixed(0)} ms, in "${worstExample}", against ${LONGEST_TASK_MS} allowed`;
  report(
    worst <= LONGEST_TASK_MS,
    `longest main-thread task with a held key, in ${scope}: ${text}`,
  );
}

// What the page's benchmarks share.

import assert from "node:assert/strict";
import type { Visit } from "../harness.ts";

/** Prints a figure. One that misses its target fails the run. */
export function report(holds: boolean, text: string): void {
  console.log(`${holds ? "ok  " : "FAIL"} ${text}`);
  if (!holds) {
    process.exitCode = 1;
  }
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  args: { name?: string };
  /** The thread's processor time, in microseconds. */
  tdur?: number;
}

/**
 * The processor time of each task that the page's main thread, or its workers, run during some work,
 * in milliseconds. Other work on the machine hardly changes it.
 */
export async function taskTimes(
  { page }: Visit,
  thread: "CrRendererMain" | "DedicatedWorker thread",
  work: () => Promise<unknown>,
): Promise<number[]> {
  const browser = page.context().browser();
  assert(browser);
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const threadOf = (event: TraceEvent) => `${event.pid} ${event.tid}`;
  const named = events.filter(
    (event) => event.name === "thread_name" && event.args.name === thread,
  );
  const threads = new Set(named.map(threadOf));
  const tasks = events.filter((event) => event.name === "RunTask" && threads.has(threadOf(event)));
  assert(tasks.length > 0, `the trace has no task of ${thread}`);
  return tasks.map((task) => (task.tdur ?? 0) / 1000);
}

export function longest(times: number[]): number {
  return times.reduce((a, b) => Math.max(a, b), 0);
}

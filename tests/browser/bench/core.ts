// The core in the browser's worker, beside the same work by the native command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Visit } from "../harness.ts";
import { report, taskTimes } from "./measure.ts";

const COMMAND = process.env.PASSWALK_COMMAND ?? "target/release/passwalk";
const SCALAR_PASSES = "sroa,early-cse,instcombine,simplifycfg,sccp,gvn,adce,simplifycfg";
const ROUNDS = 3;
const WORST_RATIO = 2;

interface Job {
  name: string;
  text: string;
  passes: string;
}

/** Has a new worker read the file and run the passes, as the page would. This runs in the page. */
async function runInWorker({ name, text, passes }: Job): Promise<string> {
  const glue = Reflect.get(window, "passwalkGlue") as { startWorker(): Promise<Worker> };
  const worker = await glue.startWorker();
  const actions = passes.split(",").map((name) => ({ pass: { name } }));
  const requests: [string, unknown][] = [
    ["Open", [{ name, text }]],
    ["Plan", { branches: [{ actions }] }],
  ];
  for (;;) {
    const { data } = await new Promise<MessageEvent>((resolve) => {
      worker.onmessage = resolve;
    });
    const isGoingOn = data === "Ready" || (data.Answer && "Ok" in Object(data.Answer));
    if (!isGoingOn && !data.Answer?.Running) {
      // Its last task has to end before the trace can hold it.
      await new Promise((resolve) => setTimeout(resolve, 200));
      worker.terminate();
      return JSON.stringify(data);
    }
    const [query, body] = requests.shift() ?? ["Advance", { milliseconds: 30 }];
    worker.postMessage([`passwalk_web::worker::queries::${query}`, body]);
  }
}

async function wasmTime(visit: Visit, job: Job): Promise<number> {
  const times = await taskTimes(visit, "DedicatedWorker thread", async () => {
    assert.equal(await visit.page.evaluate(runInWorker, job), '{"Answer":"Finished"}');
  });
  return times.reduce((a, b) => a + b);
}

function nativeTime(path: string, passes: string): number {
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@" 2>/dev/null', "bash", COMMAND];
  const job = ["opt", path, `-passes=${passes}`, "-disable-output"];
  const { status, stderr } = spawnSync("bash", [...timed, ...job], { encoding: "utf8" });
  assert.equal(status, 0, `${COMMAND} ${job.join(" ")}`);
  return stderr.split(" ").reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
}

export async function measureCore(visit: Visit, duktape: string): Promise<void> {
  const sort = readFileSync("tests/browser/bench/work.c", "utf8");
  const jobs: Record<string, Job> = {
    "Duktape, the scalar passes": { name: "duktape.ll", text: duktape, passes: SCALAR_PASSES },
    "Duktape, -O2": { name: "duktape.ll", text: duktape, passes: "default<O2>" },
    "the interpreter": { name: "work.c", text: sort, passes: "profile-run" },
  };
  const folder = mkdtempSync(join(tmpdir(), "passwalk-bench-"));
  try {
    for (const [what, job] of Object.entries(jobs)) {
      const path = join(folder, job.name);
      writeFileSync(path, job.text);
      let [wasm, native] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
      for (let round = 0; round < ROUNDS; round++) {
        wasm = Math.min(wasm, await wasmTime(visit, job));
        native = Math.min(native, nativeTime(path, job.passes));
      }
      const times = `${wasm.toFixed(0)} ms in wasm against ${native.toFixed(0)} ms natively`;
      report(
        wasm <= WORST_RATIO * native,
        `${what}: ${times}, ${(wasm / native).toFixed(2)} times`,
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// The time that the browser's worker takes to prove one step, and how many steps it proves.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { clang, type Visit } from "../harness.ts";
import { report } from "./measure.ts";

const PROGRAMS = "tests/programs";
const PASSES = "sroa,early-cse,instcombine,reassociate,simplifycfg,gvn,licm,dce";
const MOST_MEDIAN_MS = 10;
const LEAST_SHARE = 0.85;

interface Timed {
  verdict: string;
  milliseconds: number;
}

/** Asks a new worker for one step at a time, so each time includes a message each way. This runs in the page. */
async function proveInWorker([texts, passes]: [string[], string]): Promise<Timed[]> {
  const glue = Reflect.get(window, "passwalkGlue") as { startWorker(): Promise<Worker> };
  const worker = await glue.startWorker();
  const plan = { branches: [{ actions: passes.split(",").map((name) => ({ pass: { name } })) }] };
  await new Promise((resolve) => worker.addEventListener("message", resolve, { once: true }));
  const timed: Timed[] = [];
  for (const text of texts) {
    const requests: [string, unknown][] = [["Follow", { files: [{ name: "x.ll", text }], plan }]];
    for (const [query, body] of requests) {
      const began = performance.now();
      const { data } = await new Promise<MessageEvent>((resolve) => {
        worker.onmessage = resolve;
        worker.postMessage([`passwalk_web::proof::queries::${query}`, body]);
      });
      if (query === "Follow") {
        requests.push(...data.Answer.map((job: unknown) => ["Prove", [job]]));
      } else {
        const { verdict } = data.Answer[0][1][0].proof;
        timed.push({ verdict, milliseconds: performance.now() - began });
      }
    }
  }
  worker.terminate();
  return timed;
}

export async function measureProofs(visit: Visit): Promise<void> {
  const sources = readdirSync(PROGRAMS).filter((name) => name.endsWith(".c"));
  const texts = sources.map((name) => clang(readFileSync(join(PROGRAMS, name), "utf8"), "-w"));
  const timed = await visit.page.evaluate(proveInWorker, [texts, PASSES] as [string[], string]);
  const times = timed.map((it) => it.milliseconds).sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor(share * (times.length - 1))] ?? Number.NaN;
  const [median, ninth, longest] = [0.5, 0.9, 1].map((share) => at(share).toFixed(1));
  report(
    at(0.5) < MOST_MEDIAN_MS,
    `a step's proof: median ${median} ms, nine in ten under ${ninth} ms, the longest ${longest} ms`,
  );
  const proved = timed.filter((it) => it.verdict === "proved").length;
  report(proved >= LEAST_SHARE * timed.length, `${proved} of ${timed.length} steps are proved`);
}

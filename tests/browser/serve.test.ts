// `passwalk serve FILE` opens the playground on that file. PASSWALK_COMMAND names an installed
// command to try, which has to find its own site.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { COMMAND, launch, SITE, Visit } from "./harness.ts";

test("the command serves the page, with a file open at its first step", async (context) => {
  const installed = process.env.PASSWALK_COMMAND;
  const site = installed ? [] : ["--site", resolve(SITE)];
  const server = spawn(installed ?? COMMAND, ["serve", "--port=0", ...site, "-"], {
    cwd: tmpdir(),
    stdio: ["pipe", "pipe", "inherit"],
  });
  context.after(() => server.kill());
  server.stdin.end("int eightfold(int x) { return x * 8; }");
  const { value: address } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert(address, "the command should print an address");

  const browser = await launch();
  context.after(() => browser.close());
  const visit = new Visit(await browser.newPage(), new URL(address).origin);
  await visit.page.goto(address);
  await visit.settled();
  await visit.shows(".count-steps", "step 0 of");
  await visit.shows(".ir-list", "@eightfold");
  await visit.press("End");
  await visit.shows(".ir-list", "shl");
  assert.deepEqual(visit.faults, []);
});

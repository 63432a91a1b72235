// The limits on nesting hold in WebAssembly too, where the stack is small: the deepest input that
// is allowed goes through the passes, and a deeper one is refused. Neither kills the worker.

import assert from "node:assert/strict";
import { pageTest } from "./suite.ts";

function nest(depth: number, open: string, core: string, close: string): string {
  return open.repeat(depth) + core + close.repeat(depth);
}

const MAIN = "define i32 @main() {\n  ret i32 0\n}\n";

/** Each has a file's name, a depth just within the limit, and the input of any depth. */
const NESTINGS: [string, number, (depth: number) => string][] = [
  ["types.ll", 250, (n) => `@g = global ${nest(n, "[1 x ", "i8", "]")} zeroinitializer\n${MAIN}`],
  [
    "constants.ll",
    250,
    (n) => `@g = global ptr ${nest(n, "getelementptr (i8, ptr ", "@g", ", i64 1)")}\n${MAIN}`,
  ],
  ["metadata.ll", 250, (n) => `!all = !{!0}\n!0 = ${nest(n, "!{", "", "}")}\n${MAIN}`],
  ["brackets.c", 90, (n) => `int main(int x, char **v) { return ${nest(n, "(x + ", "1", ")")}; }`],
  ["sum.c", 990, (n) => `int main(int x, char **v) { return x${" + x".repeat(n)}; }`],
  ["blocks.c", 90, (n) => `int main(int x, char **v) { ${nest(n, "if (x) {", "x++;", "}")} }`],
  ["macros.c", 190, (n) => `#define F(x) x\nint main() { return ${nest(n, "F(", "0", ")")}; }`],
];

pageTest("deep input is read or refused, and the worker lives", async (visit) => {
  const [worker] = visit.page.workers();
  for (const [name, depth, input] of NESTINGS) {
    await visit.drop(name, input(depth));
    assert.match(await visit.savedIr(), /@main/);
    await visit.drop(`too-deep-${name}`, input(2000));
    await visit.shows(".middle-pane", /deep|nests/);
    assert.deepEqual(visit.page.workers(), [worker], name);
  }
});

// Writing a pass of rules in the page.

import assert from "node:assert/strict";
import { passwalk } from "./harness.ts";
import { pageTest } from "./suite.ts";

const PROGRAM = `int half(int n) { return n / 2; }
int main(int argc, char **argv) { return half(argc * 8 - 11) + 5; }`;

pageTest("a wrong rule shows its counterexample, is mended, and is shared", async (visit) => {
  await visit.drop("half.c", PROGRAM);
  await visit.settled();
  await visit.choosePass("Write rules");
  await visit.shows(".cm-content", "(mul x 8) => (shl x 3)");
  await visit.shows(".pipeline", "mine");

  await visit.pasteSource("(sdiv x 2) => (ashr x 1");
  await visit.shows(".problems", /expected `?\)`? to close/);
  await visit.pasteSource("(sdiv x 2) => (ashr x 1)");
  await visit.shows(".problems", "with x = i4 -7, the left side gives i4 -3");
  await visit.shows("body", "changes the behaviour");

  await visit.pasteSource('(sdiv x 2) => (ashr (add x (zext (slt x 0))) 1) "halve {x}"');
  await visit.lists(".problems li", []);
  await visit.shows(".history-list", "halve %n");
  await visit.press("End", "s");
  const file = await visit.download("Save as a file");
  assert.match(passwalk(["replay", "-"], file.text), /ashr i32/);
});

pageTest("a dropped file of rules joins the program, and ours can be copied", async (visit) => {
  await visit.drop("half.c", PROGRAM);
  await visit.settled();
  const drop = await visit.dropLater("theirs.rules", '(sdiv x 2) => missed "keep {r}"');
  await drop();
  await visit.lists(".files .tab", ["half.c", "theirs.rules"]);
  await visit.shows(".history-list", "keep %div");
  await visit.choosePass("Copy the built-in");
  await visit.shows(".cm-content", "The rules of instcombine");
  await visit.shows(".history-list", "combine");
});

// Proofs: the marks, the Proof view, and the ways into and out of it.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const HALVE = `define i32 @half(i32 %x) {
entry:
  %h = sdiv i32 %x, 2
  ret i32 %h
}
define i32 @main() {
entry:
  %r = call i32 @half(i32 8)
  ret i32 %r
}`;

async function halveByShifting(visit: Visit): Promise<void> {
  await visit.drop("half.ll", HALVE);
  await visit.press("End", "h");
  await visit.pickLine("%h = sdiv");
  await visit.typeEdit("Retype", "%h = lshr i32 %x, 1");
  await visit.shows(".proof-verdict", "wrong");
}

pageTest("a shift for a signed division is wrong for a negative number", async (visit) => {
  await halveByShifting(visit);
  await visit.page.locator(".proof-verdict").click();
  await visit.shows(".proof-reason", /%x = -\d+/);
  await visit.lists(".proof-lines .differs .proof-value", ["0", "2147483647"]);
  await visit.shows(".proof-card", "Confirmed by the interpreter");

  await visit.button("Load into Run").click();
  await visit.holds("i32 %x", "-1");
  await visit.shows(".run-output.returned", "2147483647");
  await visit.shows(".check-summary", "changes the behaviour");
});

pageTest("every kept step gets a mark, and the prover can be turned off", async (visit) => {
  await visit.showTab("Proof");
  await visit.shows(".proof-tally", /^\d+ proved$/);
  const [tally] = await visit.texts(".proof-tally");
  assert.equal(
    await visit.page.locator(".proof-mark.proved").count(),
    Number.parseInt(tally ?? "", 10),
  );
  await visit.press("ArrowRight", "ArrowDown");
  await visit.shows(".proof-card", /proved.*Step 1.*For all inputs/);

  await visit.page.getByLabel("Prove", { exact: true }).uncheck();
  await visit.open("Euclid's algorithm");
  await visit.showTab("Proof");
  await visit.shows(".proof-tally", "The prover is off");
  await visit.lists(".proof-mark", []);
});

pageTest("a wrong pass is marked, and the count leads to its step", async (visit) => {
  await visit.open("Wrong: a hoisted division");
  await visit.shows(".check-summary", "changes the behaviour");
  await visit.press("Home");
  await visit.showTab("Proof");
  await visit.button("1 wrong").click();
  await visit.shows(".proof-card", /%people = 0.*division by zero/is);
  await eventually(async () =>
    assert.equal(await visit.page.locator(".proof-mark.wrong").count(), 2),
  );
});

pageTest("a file with @src and @tgt opens as that comparison, and follows edits", async (visit) => {
  const pair = (flag: string) => `define i8 @src(i8 %x) {
    %r = sdiv ${flag} i8 %x, 2
    ret i8 %r
  }
  define i8 @tgt(i8 %"<b>") {
    %r = ashr i8 %"<b>", 1
    ret i8 %r
  }`;
  await visit.drop("pair.ll", pair(""));
  await visit.lists(".chip", []);
  await visit.shows(".proof-card h3", /wrong.*@src => @tgt/);
  await visit.shows(".proof-inst", '%"<b>"');
  await visit.pasteSource(pair("exact"));
  await visit.shows(".proof-card h3", /proved.*@src => @tgt/);
});

pageTest("each rule is proved for all constants, or gets some that break it", async (visit) => {
  const rules = "(mul x C) if (pow2 C) => (shl x (log2 C))\n(udiv x C) if (ugt C 70000) => 0\n";
  await visit.chooseFiles({ "half.ll": HALVE, "mine.rules": rules });
  await visit.showTab("Proof");
  await visit.shows(".proof-card.proved", /line 1.*8, 16, 32 and 64 bits/);
  await visit.shows(".proof-card.wrong", /line 2.*C = i32/);
});

pageTest("Compare proves any two points, in either direction", async (visit) => {
  await visit.drop("grows.c", "int grows(int x) { return x + 1 > x; }");
  await visit.press("End");
  await visit.showTab("Compare");
  await visit.button("Pin the input").click();
  await visit.button("Prove that here refines the pin").click();
  await visit.shows(".proof-between", /proved 1 of 1/);
  await visit.button("the other way round").click();
  await visit.shows(".proof-between .proof-reason", "2147483647");
});

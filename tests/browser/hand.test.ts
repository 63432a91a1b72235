// Editing the IR by hand.

import assert from "node:assert/strict";
import { pageTest } from "./suite.ts";

pageTest("each kind of hand edit is a step, and a rollback undoes them all", async (visit) => {
  await visit.page.setViewportSize({ width: 1280, height: 1600 });
  const original = await visit.savedIr();
  await visit.press("h");
  await visit.button("Save").click();
  await visit.shows(".hand-bar", "1 open checkpoint");
  await visit.shows(".branches", "edited after the input");

  await visit.pickLine("%mul = mul");
  await visit.typeEdit("Retype", "%mul = mul nuw i32 %2, 9");
  await visit.shows(".line.new .marked", /nuw.*9/s);
  await visit.pickLine("%mul = mul");
  await visit.typeEdit("Insert below", "%shift = shl i32 %2, 3");
  await visit.shows(".line.added", "%shift");
  await visit.pickLine("%mul = mul");
  await visit.typeEdit("Replace uses", "%shift");
  await visit.shows(".line.new", "%3, %shift");
  await visit.pickLine("%mul = mul");
  await visit.button("Erase").click();
  await visit.shows(".line.removed", "%mul");
  await visit.pickLine("%shift = shl");
  await visit.typeEdit("Rename", "scaled");
  await visit.shows(".row[aria-current]", "rename");
  await visit.pickLine("%scaled = shl");
  await visit.button("Move").click();
  await visit.pickLine("%add = add");
  await visit.shows(".row[aria-current]", "move");
  await visit.shows(".line.added, .line.new", /%scaled|%3/);
  await visit.pickLine("%add = add");
  await visit.button("Split").click();
  await visit.shows(".row[aria-current]", "split");
  assert.match(
    await visit.savedIr(),
    /load .*\n {2}%scaled = shl .*\n {2}br label %for.body.split/,
  );
  await visit.lists(".banner, .problems .error", []);

  await visit.button("Rollback").click();
  await visit.shows(".hand-bar", "0 open checkpoints");
  assert.equal(await visit.savedIr(), original);

  await visit.button("Remove 9 edits").click();
  await visit.lists(".chip", []);
  await visit.button("Undo").click();
  await visit.lists(".chip", ["9 edits"]);
});

pageTest("an edit that breaks the IR shows the complaint, and passes wait", async (visit) => {
  await visit.press("End", "h");
  await visit.shows(".row[aria-current]", "simplifycfg");
  await visit.pickLine("%cmp = icmp");
  await visit.button("Erase").click();
  await visit.shows(".problems .error", "invalid IR");
  await visit.button("Add pass").click();
  await visit.page.getByRole("option", { name: /^dce/ }).click();
  await visit.shows(".banner", "dce");
  await visit.button("Remove dce").click();
  await visit.button("Undo edit").click();
  await visit.lists(".banner, .problems .error, .chip.by-hand", []);
});

pageTest("an edit that cannot be read is refused, with the cause", async (visit) => {
  await visit.press("h");
  await visit.pickLine("%n.addr = alloca");
  await visit.typeEdit("Insert above", "%x = add i32 %nowhere, 1");
  await visit.shows(".refusal", "%nowhere");
  await visit.lists(".chip.by-hand", []);
});

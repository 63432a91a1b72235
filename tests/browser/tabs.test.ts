// One draft in two tabs.

import { HOLD_PAUSES } from "./harness.ts";
import { pageTest } from "./suite.ts";

const MINE = "int twice(int x) { int y = x; return y * 2; }\n";

/** A tab that hears nothing from the others, as when the browser has put it to sleep. */
const ASLEEP = `BroadcastChannel = class { postMessage() {} }; ${HOLD_PAUSES}`;

pageTest("two tabs follow each other's text, pipeline and branches", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab();
  await one.typeSource("// one");
  await two.shows(".cm-content", "// one");
  await two.typeSource(" two");
  await one.shows(".cm-content", "// one two");
  // The cursor has stayed where it was.
  await one.page.keyboard.type("!");
  await two.shows(".cm-content", "// one! two");

  await one.vetoFirstStep();
  await two.shows(".branches", "veto");
  await two.button("Remove dce").click();
  await one.lists(".chip-name:not(:has(small))", ["instcombine", "simplifycfg"]);
  await one.hasDrafts("mine.c");
});

pageTest("what is typed in a stale tab becomes a copy", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab(ASLEEP);
  await two.typeSource("");
  await one.typeSource("int from_one;");
  await one.reload();
  await two.page.keyboard.type("int from_two;");
  await two.press("Escape");
  await two.shows(".document-menu", "mine.c (copy)");
  await two.shows(".toast", "Both versions are kept");
  await two.typeSource("int more;");

  await Promise.all([one.reload(), two.reload()]);
  await one.shows(".cm-content", /}int from_one;$/);
  // The first tab may have stored the last keys of the second, which is asleep and does not hear of it.
  await two.reload();
  await two.shows(".cm-content", /}int from_two;int more;$/);
  await one.hasDrafts("mine.c", "mine.c (copy)");
});

pageTest("keys that are pending when another tab saves become a copy", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab();
  await two.holdPauses();
  await two.typeSource("// two");
  await one.typeSource("// one");
  await two.shows(".document-menu", "mine.c (copy)");
  await two.shows(".cm-content", /}\/\/ two$/);
  await one.reload();
  await one.shows(".cm-content", /}\/\/ one$/);
});

pageTest("moving the cursor in a stale tab overwrites nothing", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab(ASLEEP);
  await one.vetoFirstStep();
  await two.press("ArrowRight", "ArrowRight");
  await two.shows(".count-steps", "step 2 of");
  await two.showTab("Run");
  await two.reload();
  await two.shows(".branches", "veto");
  await two.hasDrafts("mine.c");
});

pageTest("a draft that is deleted elsewhere survives in the tab that shows it", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab();
  await one.openMenu();
  await one.button("Delete mine.c").click();
  await one.shows(".toast", "mine.c");
  await two.reload();
  await two.shows(".cm-content", "twice");
  await two.shows(".banner", "in the bin");
  await two.button("Remove dce").click();
  await two.lists(".banner", []);

  await one.button("Delete mine.c").click();
  await one.page.getByRole("option", { name: /^Bin/ }).click();
  await one.button("Erase mine.c").click();
  await one.button("Erase for good").click();
  await two.shows(".toast", "stored again");
  await two.reload();
  await two.lists(".chip-name", ["mem2reg", "instcombine", "simplifycfg"]);
  await two.shows(".cm-content", "twice");
});

pageTest("two tabs follow one lesson", async (one) => {
  await one.open("SSA construction");
  const two = await one.secondTab();
  await one.button("Next").click();
  await one.page.locator(".answer").nth(1).click();
  await two.shows(".explanation", "Right.");
  await two.shows(".row[aria-current]", "promote %n.addr");
  await two.hasDrafts();
});

pageTest("an open pipeline field does not undo what another tab did", async (one) => {
  await one.drop("mine.c", MINE);
  const two = await one.secondTab();
  await two.button("Edit the pipeline as text").click();
  await one.vetoFirstStep();
  await one.button("Remove dce").click();
  await two.holds("-passes=", "mem2reg,instcombine,simplifycfg");
  await two.press("End");
  await two.page.keyboard.type(",gvn");
  await one.shows(".chips", /1 vetoed.*gvn/);
});

pageTest("a tab leaves the preferences that another has changed", async (one) => {
  const two = await one.secondTab();
  await one.button("Share").click();
  await one.page.getByLabel("Public address").fill("https://example.org/");
  await two.open("Euclid's algorithm");
  await two.reload();
  await two.button("Share").click();
  await two.holds("Public address of the page", "https://example.org/");
});

// Double clicks, and the bin.

import assert from "node:assert/strict";
import type { Visit } from "./harness.ts";
import { chromiumTest, pageTest } from "./suite.ts";

const THREE_FILES = { "a.c": "int a;", "b.c": "int b;", "c.c": "int c;" };

async function restore(visit: Visit, title: string): Promise<void> {
  await visit.openMenu();
  await visit.page.getByRole("option", { name: /^Bin/ }).click();
  await visit.button(`Restore ${title}`).click();
  await visit.shows(".document-menu", title);
}

pageTest(
  "a double click deletes one draft, which the bin still has after a reload",
  async (visit) => {
    for (const [name, text] of Object.entries(THREE_FILES)) {
      await visit.drop(name, text);
    }
    await visit.openMenu();
    await visit.doubleClick(visit.button("Delete b.c"), () => visit.shows(".toast", "b.c"));
    await visit.reload();
    await visit.hasDrafts("a.c", "c.c");
    await restore(visit, "b.c");
    await visit.shows(".cm-content", "int b;");
    await visit.hasDrafts("a.c", "b.c", "c.c");
  },
);

pageTest("a key that is held on a chip removes one pass", async (visit) => {
  await visit.button("mem2reg").focus();
  await visit.page.keyboard.down("Delete");
  await visit.lists(".chip-name", ["instcombine", "simplifycfg"]);
  await visit.page.keyboard.down("Delete");
  await visit.reload();
  await visit.lists(".chip-name", ["instcombine", "simplifycfg"]);
});

pageTest("a double click removes one file, which Undo and the bin bring back", async (visit) => {
  await visit.chooseFiles(THREE_FILES);
  await visit.showTab("Source");
  const remove = visit.button("Remove this file");
  // The button moves as the tabs before it go, unless the bar is too narrow for them.
  await visit.page.addStyleTag({ content: ".tabs.files { width: 200px; flex: none }" });
  await visit.doubleClick(remove, () => visit.shows(".toast", "a.c"));
  await visit.lists(".files .tab", ["b.c", "c.c"]);
  await visit.button("Undo").click();
  await visit.lists(".files .tab", ["a.c", "b.c", "c.c"]);

  await visit.showTab("c.c");
  await remove.click();
  await visit.reload();
  await restore(visit, "a.c, b.c, c.c (before removing c.c)");
  await visit.shows(".cm-content", "int c;");
});

pageTest("a double click on Veto vetoes", async (visit) => {
  await visit.press("ArrowRight");
  await visit.doubleClick(visit.button("Veto"), () => visit.button("Allow").hover({ trial: true }));
  await visit.reload();
  await visit.shows(".chip", "1 vetoed");
});

pageTest("a double click on Run runs", async (visit) => {
  await visit.open("An endless loop");
  await visit.showTab("Run");
  await visit.doubleClick(visit.button("Run"), () => visit.shows(".run-status", "Running"));
  assert.deepEqual(await visit.texts(".run-button"), ["Stop"]);
});

chromiumTest("a double click opens a menu or a dialog, and plays", async (visit) => {
  await visit.button("Share").dblclick();
  await visit.button("Close").click();
  await visit.page.locator(".document-menu > button").dblclick();
  await visit.page.getByRole("option", { name: /^New draft/ }).dblclick();
  await visit.page.keyboard.type("int f(int x) { int y = x; return y; }");
  await visit.shows(".history-list", "promote %y");
  await visit.button("Play").dblclick();
  await visit.button("Pause").click();
});

chromiumTest("steps and zooming take every click of a series", async (visit) => {
  await visit.button("Next step").click({ clickCount: 3 });
  await visit.shows(".count-steps", "step 3 of");
  await visit.page.locator(".cm-line", { hasText: "total" }).first().dblclick();
  assert.notEqual(await visit.page.evaluate("getSelection().toString()"), "");
});

pageTest(
  "a double click takes back one hand edit, and even that can be had again",
  async (visit) => {
    await visit.press("h");
    for (const [index, label] of ["Save", "Accept", "Save"].entries()) {
      await visit.button(label).click();
      await visit.shows(".chip.by-hand", `${index + 1} edit`);
    }
    await visit.pickLine("%n.addr = alloca");
    await visit.typeEdit("Rename", "slot");
    await visit.lists(".chip", ["4 edits"]);
    await visit.doubleClick(visit.button("Undo edit"), () => visit.lists(".chip", ["3 edits"]));
    await visit.reload();
    await visit.lists(".chip", ["3 edits"]);
    await restore(visit, "A first loop (edited) (before removing a hand edit)");
    await visit.lists(".chip", ["4 edits"]);
  },
);

pageTest("a deleted branch, and a veto that is typed away, are in the bin", async (visit) => {
  await visit.vetoFirstStep();
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill("dce");
  await visit.press("Enter");
  await visit.shows(".toast", "Removed a veto");
  await visit.button("Undo").click();
  await visit.shows(".chip", "1 vetoed");

  await visit.button(/^Delete the branch veto/).click();
  await visit.reload();
  await restore(visit, "A first loop (edited) (before removing a branch)");
  await visit.shows(".chip", "1 vetoed");
});

pageTest("a program's file that is replaced or removed can be had back", async (visit) => {
  await visit.showTab("Run");
  for (const text of ["first", "the second"]) {
    const file = { name: "in.txt", mimeType: "", buffer: Buffer.from(text) };
    await visit.page.locator(".run-files input").setInputFiles(file);
    await visit.shows(".run-files", `${text.length} bytes`);
  }
  await visit.button("Remove in.txt").click();
  await visit.button("Undo").click();
  await visit.shows(".run-files", "10 bytes");
  await restore(visit, "A first loop (edited) (before removing the earlier in.txt)");
  await visit.shows(".run-files", "5 bytes");
});

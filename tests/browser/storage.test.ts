// A database that is blocked, full, refused, upgraded or deleted.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import type { Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const MINE = "int twice(int x) { return x * 2; }\n";

/** Leaves the page, and begins an upgrade that does not end until the returned tab is closed. */
async function comeBackBlocked(visit: Visit): Promise<Page> {
  const [address, blocker] = [visit.page.url(), await visit.blankTab()];
  await visit.page.goto("about:blank");
  await blocker.evaluate(`new Promise((resolve) => {
    indexedDB.open("passwalk").onsuccess = ({ target }) => {
      window.held = target.result;
      indexedDB.open("passwalk", held.version + 1);
      resolve();
    };
  })`);
  await visit.page.goto(address);
  return blocker;
}

/** While `isFull` is set, every transaction that puts a record fails as on a full disk. */
const FULL = `{
  window.isFull = true;
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...record) {
    if (isFull) throw new DOMException("The disk is full.", "QuotaExceededError");
    return put.apply(this, record);
  };
}`;

pageTest("a blocked database shows the example, and the draft once it answers", async (visit) => {
  await visit.drop("mine.c", MINE);
  const blocker = await comeBackBlocked(visit);
  await visit.shows(".ir-list", "@sum");
  await visit.shows(".banner", "not answering");
  await blocker.close();
  await visit.shows(".ir-list", "@twice");
  await visit.lists(".banner", []);
});

pageTest("what is done while the database is blocked is stored later", async (visit) => {
  await visit.drop("mine.c", MINE);
  const blocker = await comeBackBlocked(visit);
  await visit.shows(".ir-list", "@sum");
  await visit.typeSource("// meanwhile");
  await visit.open("Euclid's algorithm");
  await visit.open("A first loop (edited)");
  await visit.reload();
  await visit.shows(".cm-content", "// meanwhile");
  await blocker.close();
  await visit.lists(".banner", []);
  await visit.reload();
  await visit.shows(".cm-content", "// meanwhile");
  await visit.hasDrafts("mine.c", "A first loop (edited)");
});

pageTest("keys survive a tab that closes while the database is busy", async (visit) => {
  await visit.drop("mine.c", MINE);
  const other = await visit.blankTab();
  await other.evaluate(`new Promise((resolve) => {
    indexedDB.open("passwalk").onsuccess = ({ target }) => {
      const records = target.result.transaction("drafts", "readwrite").objectStore("drafts");
      const stayBusy = () => { records.get("").onsuccess = stayBusy; resolve(); };
      stayBusy();
    };
  })`);
  await visit.typeSource("// last");
  await visit.page.close();
  await other.close();
  const next = await visit.secondTab();
  await next.shows(".cm-content", "// last");
  await next.hasDrafts("mine.c");
});

pageTest("a failed write shows until it has been made up for", async (visit) => {
  await visit.drop("mine.c", MINE);
  await visit.page.evaluate(FULL);
  await visit.vetoFirstStep();
  await visit.shows(".banner.error", /would not store.*The disk is full/);
  await visit.open("Euclid's algorithm");
  await visit.open("mine.c");
  await visit.shows(".branches", "veto");

  const question = visit.page.waitForEvent("dialog");
  await visit.page.close({ runBeforeUnload: true });
  assert.equal((await question).type(), "beforeunload");
  await (await question).dismiss();

  await visit.page.evaluate("isFull = false");
  await visit.button("Try again").click();
  await visit.lists(".banner", []);
  await visit.reload();
  await visit.shows(".branches", "veto");
  await visit.hasDrafts("mine.c");
});

pageTest("a draft can be erased from a database that is full", async (visit) => {
  await visit.drop("old.c", MINE);
  await visit.openMenu();
  await visit.button("Delete old.c").click();
  await visit.reload();
  await visit.page.evaluate(FULL);
  await visit.openMenu();
  await visit.page.getByRole("option", { name: /^Bin/ }).click();
  await visit.button("Empty the bin").click();
  await visit.button("Erase for good").click();
  await visit.shows(".bin", "empty");
  const other = await visit.secondTab();
  await other.openMenu();
  assert(!(await other.texts(".choice-title")).includes("Bin"));
});

pageTest("with no database at all, drafts last as long as the tab", async (first) => {
  const visit = await first.secondTab(
    `indexedDB.open = () => { throw new DOMException("Access is denied.", "SecurityError"); }`,
  );
  await visit.drop("mine.c", MINE);
  await visit.open("Euclid's algorithm");
  await visit.open("mine.c");
  await visit.shows(".ir-list", "@twice");
  await visit.shows(".banner.error", "Access is denied");
});

for (const [fate, request] of [
  ["upgraded", `open("passwalk", 2)`],
  ["deleted", `deleteDatabase("passwalk")`],
]) {
  pageTest(`the page lets the database be ${fate}, and keeps its draft`, async (visit) => {
    await visit.drop("mine.c", MINE);
    const other = await visit.blankTab();
    await other.evaluate(`indexedDB.${request}.onsuccess = ({ target }) => {
      target.result?.close();
      document.title = "done";
    }; undefined`);
    await other.waitForFunction(`document.title === "done"`);
    await visit.button("Remove dce").click();
    await visit.reload();
    await visit.shows(".ir-list", "@twice");
    await visit.lists(".chip-name", ["mem2reg", "instcombine", "simplifycfg"]);
  });
}

// What earlier releases stored. The files in stored/ are dumps of their storage, and never change.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import type { Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

interface Dump {
  local: Record<string, string>;
  records: Record<string, unknown>;
}

const dump = (name: string): Dump =>
  JSON.parse(readFileSync(`tests/browser/stored/${name}.json`, "utf8"));

const TITLE = "main.c, scale.h, scale.c";

/** Writes as release 0.1 does: without looking, and telling no other tab. */
async function store(page: Page, { local, records }: Dump): Promise<void> {
  await page.evaluate(`new Promise((resolve) => {
    Object.assign(localStorage, ${JSON.stringify(local)});
    indexedDB.open("passwalk").onsuccess = ({ target }) => {
      const transaction = target.result.transaction("drafts", "readwrite");
      for (const [key, record] of Object.entries(${JSON.stringify(records)})) {
        transaction.objectStore("drafts").put(record, key);
      }
      transaction.oncomplete = () => resolve();
    };
  })`);
}

/** The draft as the old tab would store it some minutes later, with one stretch of text replaced. */
function later(minutes: number, old = "", replacement = ""): Dump {
  const text = JSON.stringify(dump("draft-1").records).replace(old, replacement);
  const revive = (key: string, value: number) =>
    key === "saved_at" ? value + minutes * 60_000 : value;
  return { local: {}, records: JSON.parse(text, revive) };
}

async function upgradeFrom(visit: Visit, name: string): Promise<Visit> {
  await store(visit.page, dump(name));
  return visit.secondTab();
}

async function isWhole(visit: Visit): Promise<void> {
  await visit.shows(".document-menu", TITLE);
  await visit.shows(".branches", /original.*veto: erase %count.addr.*edited after mem2reg/);
  await visit.lists(".chip", ["mem2reg1 vetoed", "2 edits"]);
  await visit.shows(".row[aria-current]", "rename");
  await visit.shows(".ir-list", "%result = add nsw i32 %mul, 2");
  await visit.lists(".files .tab", ["main.c", "scale.h", "scale.c"]);
  await visit.lists(".files [aria-selected=true], .file-bar option:checked", ["scale.c", "C"]);
  await visit.holds("Target", "sse2");
  await visit.button("Run").click();
  await visit.lists(".run-output", ["42 200 two words é\n"]);
  await visit.showTab("Analyses");
  await visit.holds("Analysis", "Loops");
  await visit.showTab("Compare");
  await visit.shows(".compared", /veto: erase %count.addr.*edited after mem2reg/s);
  await visit.showTab("IR");
  await visit.showTab("Run");
}

pageTest("a draft of version 1 opens whole, and stays so", async (first) => {
  const visit = await upgradeFrom(first, "draft-1");
  await isWhole(visit);
  await visit.typeSource("// new");
  await visit.reload();
  await isWhole(visit);
  await visit.hasDrafts(TITLE);
});

pageTest("a lesson of version 1 goes on where it was left", async (first) => {
  const visit = await upgradeFrom(first, "lesson-1");
  await visit.open("Euclid's algorithm");
  await visit.open("SSA construction");
  await visit.shows(".lesson h3", "A phi chooses");
  await visit.shows(".branch [aria-current]", "veto: promote %total");
  await visit.holds("Analysis", "Dominators");
  await visit.button("Back").click();
  await visit.shows(".explanation", "Not quite.");
  await visit.hasDrafts();
});

pageTest("an open tab of version 1 is followed, and overwrites nothing", async (old) => {
  const visit = await upgradeFrom(old, "draft-1");
  await store(old.page, later(1, "n * 8", "n * 16"));
  await visit.page.evaluate("dispatchEvent(new Event('focus'))");
  await visit.shows(".cm-content", "n * 16");

  await visit.typeSource("// new");
  await visit.reload();
  await store(old.page, later(2, "n * 8", "n * 16"));
  await visit.reload();
  await visit.shows(".cm-content", "// new");
  await visit.hasDrafts(TITLE);

  await store(old.page, later(3, "n * 8", "n * 32"));
  await visit.reload();
  await visit.shows(".cm-content", "// new");
  await visit.open(`${TITLE} (copy)`);
  await visit.shows(".cm-content", "n * 32");
});

pageTest("a draft of version 1 that is erased does not come back", async (first) => {
  const visit = await upgradeFrom(first, "draft-1");
  await visit.openMenu();
  await visit.button(`Delete ${TITLE}`).click();
  await visit.page.getByRole("option", { name: /^Bin/ }).click();
  await visit.button(`Erase ${TITLE}`).click();
  await visit.button("Erase for good").click();
  await visit.reload();
  await visit.hasDrafts();
  const keys = await visit.page.evaluate(`new Promise((resolve) => {
    indexedDB.open("passwalk").onsuccess = ({ target }) => {
      const request = target.result.transaction("drafts").objectStore("drafts").getAllKeys();
      request.onsuccess = () => resolve(request.result);
    };
  })`);
  assert.deepEqual(keys, []);
});

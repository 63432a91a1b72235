// What is typed just before the page turns to something else.

import type { Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const MINE = "int twice(int x) { return x * 2; }\nint main(void) { return twice(0); }\n";

interface Field {
  type: (visit: Visit) => Promise<void>;
  isKept: (visit: Visit) => Promise<void>;
}

async function typePipeline(visit: Visit, text: string): Promise<void> {
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill(text);
}

const FIELDS: Record<string, Field> = {
  "the source": {
    type: (visit) => visit.typeSource("// burst"),
    isKept: (visit) => visit.shows(".cm-content", "// burst"),
  },
  "the pipeline": {
    type: (visit) => typePipeline(visit, "sroa,gvn"),
    isKept: (visit) => visit.lists(".row.pass:has(.row-steps) .row-title", ["sroa", "gvn"]),
  },
  "the program's input": {
    type: async (visit) => {
      await visit.showTab("Run");
      await visit.page.getByLabel("Input", { exact: true }).pressSequentially("1 2");
    },
    isKept: (visit) => visit.holds("Input", "1 2"),
  },
};

/** Each leaves the draft with no warning to the field, and comes back to it. */
const INTERRUPTIONS: Record<string, (visit: Visit) => Promise<Visit>> = {
  Back: async (visit) => {
    await visit.page.goBack();
    await visit.shows(".document-menu", "A first loop");
    await visit.page.goForward();
    await visit.shows(".document-menu", "mine.c");
    return visit;
  },
  "a reload": (visit) => visit.reload().then(() => visit),
  "closing the tab": (visit) => visit.page.close().then(() => visit.secondTab()),
  "a dropped file": async (visit) => {
    await visit.drop("other.c", "int other;");
    await visit.open("mine.c");
    return visit;
  },
};

for (const [field, { type, isKept }] of Object.entries(FIELDS)) {
  for (const [interruption, interrupt] of Object.entries(INTERRUPTIONS)) {
    pageTest(`typing in ${field} survives ${interruption}`, async (visit) => {
      await visit.drop("mine.c", MINE);
      await visit.holdPauses();
      await type(visit);
      await isKept(await interrupt(visit));
    });
  }
}

pageTest("the first keys in an example survive Back, and Forward finds them", async (visit) => {
  await visit.open("Euclid's algorithm");
  await visit.holdPauses();
  await visit.typeSource("// burst");
  await visit.page.goBack();
  await visit.shows(".document-menu", "A first loop");
  await visit.page.goForward();
  await visit.shows(".cm-content", "// burst");
  await visit.hasDrafts("Euclid's algorithm (edited)");
});

pageTest(
  "closing the pipeline's field runs its text, or keeps it if it is faulty",
  async (visit) => {
    await visit.holdPauses();
    await typePipeline(visit, "sroa");
    await visit.press("Escape");
    await visit.lists(".chip-name", ["sroa"]);

    await typePipeline(visit, "sroa,gvm,dce");
    await visit.button("Edit the pipeline as text").click();
    await visit.shows(".toast", "gvm");
    await visit.reload();
    await visit.button("Edit the pipeline as text").click();
    await visit.holds("-passes=", "sroa,gvm,dce");
    await visit.button("Discard this text").click();
    await visit.holds("-passes=", "sroa");
  },
);

pageTest("each function keeps its arguments", async (visit) => {
  await visit.drop("mine.c", MINE);
  await visit.showTab("Run");
  const startAt = (name: string) => visit.page.locator("#run-entry").selectOption(name);
  await visit.page.getByLabel("Arguments").pressSequentially("-v 'two words'");
  await visit.press("Tab");
  await startAt("twice");
  await visit.page.getByLabel("i32 %x", { exact: true }).pressSequentially("21");
  await visit.press("Tab");
  await startAt("");
  await visit.holds("Arguments", '-v "two words"');
  await visit.reload();
  await startAt("twice");
  await visit.holds("i32 %x", "21");
});

pageTest("the text of a hand edit stays when another kind is chosen", async (visit) => {
  await visit.press("h");
  await visit.pickLine("%n.addr = alloca");
  await visit.button("Insert above").click();
  await visit.page.getByLabel("Text of the edit").fill("%x = add i32 %n, 1");
  await visit.button("Insert below").click();
  await visit.button("Apply").click();
  await visit.shows(".line.added", "%x = add");
});

pageTest("the Language menu shows each file's own", async (visit) => {
  await visit.chooseFiles({ "a.c": "int a;", "b.c": "int b;" });
  await visit.showTab("Source");
  const language = visit.page.getByLabel("Language");
  await language.selectOption("C header");
  await visit.showTab("b.c");
  await language.selectOption("C");
  await language.selectOption("Detect");
  await visit.showTab("a.c");
  await visit.lists(".file-bar option:checked", ["C header"]);
  await visit.showTab("b.c");
  await visit.lists(".file-bar option:checked", ["C (detected)"]);
});

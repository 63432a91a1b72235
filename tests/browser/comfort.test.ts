// Small things that a user expects: keys that go where the focus is, names, and clear messages.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const READER = `#include <stdio.h>
int main(void) {
  char word[9];
  fscanf(fopen("in.txt", "r"), "%8s", word);
  FILE *out = fopen("out.txt", "w");
  fprintf(out, "<b>%s</b>", word);
  return fclose(out);
}`;

async function rename(visit: Visit, button: string, name: string): Promise<void> {
  await visit.button(button).click();
  await visit.page.locator(".rename input:focus").waitFor();
  await visit.page.keyboard.type(name);
  await visit.press("Enter");
}

pageTest("arrow keys move a view's slider, and not the history", async (visit) => {
  await visit.open("Two lists");
  await visit.button("Start the analysis again").click();
  await visit.shows(".graph-stage", " 0 of");
  await visit.page.locator(".right-pane input[type=range]").press("ArrowRight");
  await visit.shows(".graph-stage", " 1 of");
  await visit.shows(".count-steps", "step 0 of");
  await visit.page.getByRole("slider", { name: "Step", exact: true }).press("ArrowRight");
  await visit.shows(".count-steps", "step 1 of");
});

pageTest("an error names its file, and its link leads to where the fix goes", async (visit) => {
  await visit.chooseFiles({ "a.c": "int a;", "b.c": "int f(int x) {\n  return x\n}" });
  await visit.button("b.c, line 2:10").click();
  await visit.page.locator(".cm-focused").waitFor();
  await visit.press(";", "Escape");
  await visit.lists(".problems li", []);
  await visit.shows(".cm-content", "return x;");
});

pageTest("a message goes when another document is opened", async (visit) => {
  await (await visit.dropLater("bad.md", "---\nlesson: 9\n---\n"))();
  await visit.shows(".toast.error", "bad.md");
  await visit.open("Euclid's algorithm");
  assert.deepEqual(await visit.texts(".toast"), []);
});

pageTest("drafts and branches are renamed, for good and in every tab", async (visit) => {
  await visit.vetoFirstStep();
  await visit.page.locator(".branch").first().hover();
  await rename(visit, "Rename the branch original", "as <taught>");
  await visit.shows(".branches", "as <taught>");
  const other = await visit.secondTab();
  await visit.page.bringToFront();
  await visit.openMenu();
  await rename(visit, "Rename A first loop (edited)", "Week 3");
  await visit.shows(".document-menu > button", "Week 3");
  await other.shows(".document-menu > button", "Week 3");
  await visit.reload();
  await visit.hasDrafts("Week 3");
  await visit.shows(".branches", "as <taught>");
});

pageTest("a file dropped on Run's files is data, and files can be read", async (visit) => {
  await visit.drop("reader.c", READER);
  await visit.showTab("Run");
  await (await visit.dropLater("in.txt", "hello", ".run-files"))();
  await visit.shows(".run-files", /in\.txt.*given to the program/);
  await visit.shows(".document-menu", "reader.c");
  await visit.button("in.txt").click();
  await visit.lists("dialog pre", ["hello"]);
  await visit.press("Escape");
  await visit.settled();
  await visit.button("Run").click();
  await visit.button("out.txt").click();
  await visit.lists("dialog pre", ["<b>hello</b>"]);
});

pageTest("-O2 is a pipeline, and what a pass wrote can be read", async (visit) => {
  await visit.drop("main.c", "int main(void) { return 0; }");
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill("-O2 -profile-run -profile-printer");
  await visit.press("Enter");
  await visit.lists(".chip-name", ["default<O2>", "profile-run", "profile-printer"]);
  await visit.settled();
  await visit.press("End");
  await visit.showTab("Run");
  await visit.button("prof_dump.txt").click();
  await visit.shows("dialog pre", "main");
});

pageTest("Esc closes a dialog or a menu after a click in it", async (visit) => {
  await visit.drop("gone.c", "int x;");
  await visit.button("Share").click();
  await visit.download("Save as a file");
  await visit.press("Escape");
  await visit.lists("dialog", []);
  await visit.openMenu();
  await visit.button("Delete gone.c").click();
  await visit.press("Escape");
  await visit.lists(".menu-panel", []);
});

pageTest("a lesson's link opens on its page, and remembers the next", async (teacher, afresh) => {
  await teacher.open("SSA construction");
  await teacher.button("Next").click();
  const student = await afresh({ suffix: await teacher.fragment() });
  await student.shows(".lesson-turns", "page 2 of");
  await student.button("Back").click();
  await student.shows(".document-menu", "(in progress)");
  await student.reload();
  await student.shows(".lesson-turns", "page 1 of");
});

pageTest("the journal and the target table keep a question's answer", async (visit) => {
  const lesson = (name: string, passes: string, view: string) =>
    visit.drop(
      name,
      `---\nlesson: 1\npasses: ${passes}\n---\n# ${name}\n\`\`\`c
void f(int *restrict a, int *b) { a[0] = b[0]; a[1] = b[1]; a[2] = b[2]; a[3] = b[3]; }
\`\`\`\n## One\n\`\`\`show\nviews: ${view}\nfunction: f\n\`\`\`\n### Why?\n- [x] Because\n`,
    );
  for (const [view, hint, answers] of [
    ["Rollback", "the journal ends at this step", ".journal .ahead"],
    ["Vector", "once the lesson's questions are answered", ".targets"],
  ] as const) {
    await lesson(`${view}.md`, "mem2reg,instcombine,sandbox-vectorizer", view);
    await visit.shows(".right-pane", hint);
    await visit.lists(answers, []);
    await visit.page.locator(".answer").click();
    await visit.page.locator(answers).first().waitFor();
  }
});

pageTest("a sandboxed frame works, or says what it lacks", async ({ page }) => {
  const address = page.url();
  const lecture = new URL("/lecture.html", address).href;
  const frames = ["", "allow-scripts", "allow-scripts allow-same-origin"].map(
    (rights) => `<iframe height="400" sandbox="${rights}" src="${address}?embed=program"></iframe>`,
  );
  await page.route(lecture, (route) =>
    route.fulfill({ contentType: "text/html", body: frames.join("") }),
  );
  await page.goto(lecture);
  const frame = (index: number) => page.frameLocator(`iframe >> nth=${index}`);
  await frame(2).locator(".ir-list .line").first().waitFor({ state: "attached" });
  await frame(1).getByRole("link", { name: "Open it in a tab of its own" }).waitFor();
  await eventually(async () => {
    assert.match(await frame(0).locator("body").innerText(), /^Passwalk needs.*allow-scripts/);
  });
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import type { Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const FOLDER = "static/lessons";
const PLAYGROUND = ".header, .middle-pane, .right-pane, .footer";
const MARKUP = "<img src=x onerror=alert(1)>";

const answer = (visit: Visit, index: number) => visit.page.locator(".answer").nth(index).click();

for (const file of readdirSync(FOLDER)) {
  const [head = "", ...pages] = readFileSync(`${FOLDER}/${file}`, "utf8").split(/^## /m);
  pageTest(`each page of the lesson ${file} shows what it says`, async (visit) => {
    await visit.open(head.match(/^# (.*)/m)?.[1] ?? "");
    for (const [index, page] of pages.entries()) {
      await visit.shows(".lesson h3", page.slice(0, page.indexOf("\n")));
      await visit.settled();
      const claims = [...page.matchAll(/^expect: (.*)/gm)];
      assert(claims.length > 0, `page ${index + 1} expects nothing`);
      for (const [, claim = ""] of claims) {
        await visit.shows(PLAYGROUND, claim);
      }
      await visit.lists(".toast.error", []);
      const right = [...page.matchAll(/^- \[(.)\]/gm)].findIndex((mark) => mark[1] === "x");
      if (right >= 0) {
        await answer(visit, right);
        await visit.shows(".explanation", "Right.");
      }
      if (index + 1 < pages.length) {
        await visit.button("Next").click();
      }
    }
  });
}

pageTest("an open question hides the later steps, also in a link", async (teacher, visitAfresh) => {
  await teacher.open("SSA construction");
  await teacher.button("Share").click();
  const link = await teacher.page.getByLabel("Link", { exact: true }).inputValue();

  const student = await visitAfresh({ suffix: link.slice(link.indexOf("#")) });
  await student.shows(".lesson h3", "Variables live in memory");
  await student.press("End");
  await student.shows(".count-steps", "step 1 of 3");
  assert(!(await student.texts(".history-list")).join().includes("%total"));
  await student.button("Next").click();
  assert(await student.button("Next").isDisabled());
  await answer(student, 0);
  await student.shows(".explanation", "Not quite.");
  await student.press("End");
  await student.shows(".count-steps", "step 2 of 3");

  await student.page.reload();
  await student.shows(".explanation", "Not quite.");
});

pageTest("a teacher's own lesson opens, and markup in it stays text", async (visit) => {
  const lesson = [
    "---\nlesson: 1\npasses: mem2reg\n---",
    `# mine.md ${MARKUP}`,
    `\`\`\`c\nint puts(const char *);\nint main(void) { puts("${MARKUP}"); }\n\`\`\``,
    `## ${MARKUP}`,
    `${MARKUP} [here](javascript:alert(1)) ![picture](https://example.org/x.png)`,
    "<script>alert(1)</script>",
  ].join("\n\n");
  await visit.drop("mine.md", lesson.replaceAll("\n", "\r\n"));
  await visit.shows(".lesson-page", `${MARKUP} here picture`);
  await visit.showTab("Run");
  await visit.button("Run").click();
  await visit.shows(".right-pane", MARKUP);
  assert.equal(
    await visit.page.locator("#page img[src=x], .lesson :is(a, img, script)").count(),
    0,
  );

  await (await visit.dropLater("faulty.md", `${lesson}\n\n\`\`\`show\nviews: Stack\n\`\`\``))();
  await visit.shows(".toast.error", /faulty.md: line \d+: there is no view/);
});

pageTest("an opcode and a flag explain themselves", async (visit) => {
  const title = (word: string) =>
    visit.page.locator(`.line span:text-is("${word}")`).first().getAttribute("title");
  assert.match((await title("alloca")) ?? "", /stack frame/);
  assert.match((await title("align")) ?? "", /multiple/);
});

pageTest("a frame without the lesson's text hides no step", async (teacher, visitAfresh) => {
  await teacher.open("SSA construction");
  await teacher.button("Share").click();
  assert(await teacher.page.getByRole("checkbox", { name: "history" }).isChecked());
  const link = await teacher.page.getByLabel("Link", { exact: true }).inputValue();
  const frame = await visitAfresh({ suffix: `?embed=program${new URL(link).hash}` });
  await frame.press("End");
  await frame.shows(".count-steps", "step 3 of 3");
});

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inflateSync } from "node:zlib";
import { passwalk, type Visit } from "./harness.ts";
import { chromiumTest, pageTest } from "./suite.ts";

const MIXED = "tests/assignments/mixed.md";
const RIGHT_RULES = "(mul x C) if (pow2 C) => (shl x (log2 C))";
const WRONG_RULES = "(mul x C) => (shl x 2)";

async function openText(visit: Visit, text: string, title: string): Promise<void> {
  await (await visit.dropLater("given.md", text))();
  await visit.shows(".lesson h2", title);
  await visit.settled();
}

const openMixed = (visit: Visit, text: string) => openText(visit, text, "Every kind of task");

async function turn(visit: Visit, button: "Next" | "Back", title: string): Promise<void> {
  await visit.button(button).click();
  await visit.shows(".lesson h3", title);
  await visit.settled();
}

/** Gives a new folder with these files to `use`. */
async function withFolder(files: Record<string, string>, use: (folder: string) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), "hand-ins-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

pageTest("a student does every kind of task, and the command grades the file", async (visit) => {
  await openMixed(visit, passwalk(["handout", MIXED], ""));
  await visit.lists(".lesson-table td.flush-right", ["shl"]);
  await visit.shows(".tests", /0 of 2 points.*finds %mul = mul.*2 hidden tests, for 3 points/);
  await visit.pasteSource(WRONG_RULES);
  await visit.shows(".test-remark", "It writes “180” to standard output, and should write “360”");
  await visit.page.locator(".test > button").click();
  await visit.shows(".row[aria-current]", "%mul");
  await visit.pasteSource(RIGHT_RULES);
  await visit.shows(".tests-head", "2 of 2 points");

  await turn(visit, "Next", "By hand");
  await visit.showTab("IR");
  await visit.shows(".test-remark", "it has 5 instructions");
  await visit.pickLine("%sum = add");
  await visit.typeEdit("Retype", "%sum = add i32 %a, %a");
  for (const [done, line] of [
    ["retype %sum", "%unused = mul"],
    ["erase %unused", "%b = add"],
  ] as const) {
    await visit.shows(".row[aria-current]", done);
    await visit.settled();
    await visit.pickLine(line);
    await visit.button("Erase").click();
  }
  await visit.shows(".tests-head", "2 of 2 points");

  await turn(visit, "Next", "A pipeline");
  await visit.shows(".tests", "You may add instcombine, inline, simplifycfg, given, up to 2");
  await turn(visit, "Next", "Several");
  await visit.button("2").click();
  await visit.button("4").click();
  await turn(visit, "Next", "A number");
  await visit.page.getByLabel("Your answer").fill("1/3");
  await visit.lists(".explanation", []);

  await visit.reload();
  await visit.holds("Your answer", "1/3");
  await visit.button("Hand in").click();
  await visit.shows(".dialog", "You have not done “A pipeline”, “A word”, “A set”.");
  const { text } = await visit.download("Save as a file");
  await withFolder({ "ada.passwalk": text }, async (folder) => {
    const row = passwalk(["grade", MIXED, folder], "").split("\n")[1];
    assert.equal(row, '"ada.passwalk",9.5,15.5,2,3,0,2,0.5,0,1,1,0,0,""');
  });
  await visit.press("Escape");

  for (const title of ["Several", "A pipeline", "By hand"]) {
    await turn(visit, "Back", title);
  }
  await visit.shows(".tests-head", "2 of 2 points");
});

pageTest("a link from the teacher's copy holds only the students'", async (visit) => {
  await openMixed(visit, readFileSync(MIXED, "utf8"));
  await visit.reload();
  await visit.shows(".lesson-teacher", "teacher's copy");
  const data = (await visit.fragment()).slice("#pw1.".length);
  const link = inflateSync(Buffer.from(data, "base64url")).toString();
  assert(link.includes("No product is left") && !link.includes("SECRET"), link);
  const saved = await visit.download("Save the students' copy");
  assert.equal(saved.text, passwalk(["handout", MIXED], ""));
});

chromiumTest("a dropped folder is graded as the command grades it", async (visit) => {
  const files = {
    "=ada.rules": RIGHT_RULES,
    "bob/work/mine.rules": WRONG_RULES,
    "bob/.DS_Store": "",
    "eve.txt": "https://example.org/#pw1.cut",
  };
  await openMixed(visit, readFileSync(MIXED, "utf8"));
  await withFolder(files, async (folder) => {
    await visit.button("Grade hand-ins").click();
    await visit.page.locator(".grades input[type=file]").setInputFiles(folder);
    await visit.shows(".grades-tools", "3 hand-ins graded.");
    await visit.lists(".grades-points", ["13.5", "5.5", "0.5", "0"]);
    const saved = await visit.download("Save as CSV");
    assert.equal(saved.text, passwalk(["grade", MIXED, folder], ""));

    writeFileSync(join(folder, "late.rules"), RIGHT_RULES);
    await visit.press("Escape");
    const devtools = await visit.page.context().newCDPSession(visit.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
    }
    await visit.shows(".grades-tools", "4 hand-ins graded.");
  });
  await visit.button("bob").click();
  await visit.button("Open 2. Rules: SECRET products").click();
  await visit.shows(".document-menu", "bob: SECRET products");
  await visit.shows(".row[aria-current]", "%mul1");
  await visit.button("Grades").click();
  await visit.shows(".grades-details", "changes the behaviour");
});

pageTest("a question for practice tells whether its reply is right", async (visit) => {
  const lesson = [
    "---\nlesson: 2\npasses: mem2reg,mine\nat: end\n---\n# Practice",
    "```c f.c\nint f(int a, int b) { return a ? b * 2 : 0; }\n```",
    "```rules mine.rules\n(mul x 2) => (add x x)\n```",
    "## One\n### Even?\n- [x] 2\n- [ ] 3\n- [x] 4",
    "## Two\n### How many?\n```answer\nnumber: 4\n```\nCount them.",
    "## Three\n### Live?\n```answer\nset: liveness @f %cond.true in\n```",
  ];
  await openText(visit, lesson.join("\n\n"), "Practice");
  await visit.shows(".middle-pane", "add i32 %b, %b");
  await visit.button("2").click();
  assert(await visit.button("Next").isDisabled());
  await visit.button("4").click();
  await visit.button("Check").click();
  await visit.shows(".explanation", "Right.");

  await turn(visit, "Next", "Two");
  const field = visit.page.getByLabel("Your answer");
  await field.fill("four");
  await visit.shows(".question", "Give a number");
  await field.fill("5");
  await field.press("Enter");
  await visit.shows(".explanation", "Not quite: it is 4.Count them.");

  await turn(visit, "Next", "Three");
  await field.fill("b");
  await visit.button("Check").click();
  await visit.shows(".explanation", "Right.");
});

/** The right reply to the question for practice that an assignment may begin with. */
const PRACTICE: Record<string, string> = {
  "dead-code.md": "%sub, %add, %mul",
  "licm.md": "3",
  "liveness.md": "sum, a, b",
  "peepholes.md": "10",
  "profiler.md": "9",
};

for (const file of readdirSync("static/assignments")) {
  const [head = "", ...pages] = readFileSync(`assignments/${file}`, "utf8").split(/^## /m);
  const solution = head.match(/ solution\n(.*?)```/s)?.[1] ?? "";
  pageTest(`the solution of ${file} passes its visible tests in the page`, async (visit) => {
    await visit.open(head.match(/^# (.*)/m)?.[1] ?? "");
    let isSolved = false;
    for (const [index, page] of pages.entries()) {
      await visit.shows(".lesson h3", page.slice(0, page.indexOf("\n")));
      await visit.settled();
      const isToWrite = page.includes("```task write");
      if (!isToWrite || !isSolved) {
        await visit.shows(".middle-pane, .right-pane", page.match(/^expect: (.*)/m)?.[1] ?? "?");
      }
      if (isToWrite && !isSolved) {
        await visit.shows(".tests-head", "Tests0 of");
        await visit.pasteSource(solution);
        isSolved = true;
      }
      if (isToWrite) {
        await visit.shows(".tests-head", /Tests(\d+) of \1 points/);
      }
      await visit.lists(".toast.error, .lesson-faults, .lesson-teacher", []);
      const reply = PRACTICE[file];
      if (index === 0 && reply !== undefined) {
        await visit.page.getByLabel("Your answer").fill(reply);
        await visit.button("Check").click();
        await visit.shows(".explanation", "Right.");
      }
      if (index + 1 < pages.length) {
        await visit.button("Next").click();
      }
    }
  });
}

chromiumTest("a script that loops or eats memory costs only its own points", async (visit) => {
  const text = readFileSync("tests/assignments/script.md", "utf8");
  const right = text.match(/ solution\n(.*?)```/s)?.[1] ?? "";
  const onOneProgram = (body: string) => `${right}    if function.name == "@square": ${body}\n`;
  const files = {
    "1.py": onOneProgram("\n        while True: pass"),
    "2.py": onOneProgram("[str(n) * 9000 for n in range(10**6)]"),
    "3.py": right,
  };
  await openText(visit, text, "A script");
  await withFolder(files, async (folder) => {
    await visit.button("Grade hand-ins").click();
    await visit.page.locator(".grades input[type=file]").setInputFiles(folder);
    await visit.lists(".grades-points", ["3", "2", "2", "3"]);
  });
  await visit.press("Escape");
  await turn(visit, "Next", "Loops");
  await visit.page.getByLabel("Your answer").fill("%for.cond");
  await visit.button("Check").click();
  await visit.shows(".explanation", "Right.");
});

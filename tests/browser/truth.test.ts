// The views say only what is so, also of programs and pipelines that were not written for them.

import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

async function setPipeline(visit: Visit, passes: string): Promise<void> {
  await visit.button("Edit the pipeline as text").click();
  await visit.page.locator("#pipeline-text").fill(passes);
  await visit.press("Enter");
  await visit.lists(".chip:not(.by-hand) .chip-name", passes.split(","));
  await visit.settled();
}

async function dropFile(visit: Visit, name: string, text: string): Promise<void> {
  await (await visit.dropLater(name, text))();
}

async function goToRow(visit: Visit, title: string): Promise<void> {
  await visit.page.locator(".row", { hasText: title }).first().click();
  await visit.shows(".row[aria-current]", title);
}

async function sharedLink(visit: Visit): Promise<string> {
  return new URL(await visit.page.getByLabel("Link", { exact: true }).inputValue()).hash;
}

const ARMS = `void f(long *restrict a, long *restrict b, long x, long y) {
  if (x) { a[0] = b[0] + 1; a[1] = b[1] + 2; } else { a[0] = b[0] / x; a[1] = b[7] % y; }
}`;

pageTest("like stores in both arms of an if each show their own verdict", async (visit) => {
  await visit.drop("arms.c", ARMS);
  await setPipeline(visit, "mem2reg,instcombine,sandbox-vectorizer");
  await visit.showTab("Vector");
  await visit.shows(".targets tbody tr", /in %if.then(accept[^a-z]*){3}$/m);
  await visit.shows(".targets tbody tr", /in %if.else(revert[^a-z]*){3}$/m);
});

pageTest("the Vector view finds the vectorizer with a parameter", async (visit) => {
  await visit.drop("arms.c", ARMS);
  await setPipeline(visit, "mem2reg,instcombine,sandbox-vectorizer<dsa>");
  await visit.showTab("Vector");
  await visit.button("Go to its next attempt").click();
  await visit.shows(".vector h3", "vectorize 2 stores");
});

pageTest("the Vector view says why the vectorizer could not run", async (visit) => {
  await visit.open("Vectorizing, where the target decides");
  await visit.showTab("Vector");
  await visit.page.getByLabel("Sub-passes").fill("nonsense");
  await visit.press("Enter");
  await visit.shows(".vector .empty", /could not run.*nonsense/s);
  await visit.button("Reset").click();
  await visit.button("Go to its next attempt").waitFor();
});

pageTest("a view's Add button puts its pass before the back end", async (visit) => {
  await visit.open("Outlining repeated machine code");
  await visit.showTab("Vector");
  await visit.button("Add sandbox-vectorizer").click();
  await visit.showTab("Pools");
  await visit.button("Add poolalloc").click();
  await visit.shows(".chips", /sandbox-vectorizer.*poolalloc.*codegen.*machine-outliner/s);
  await visit.settled();
  await visit.press("End");
  await visit.showTab("Assembly");
  await eventually(async () =>
    assert.match((await visit.download("Save the assembly at this step")).text, /OUTLINED/),
  );
});

pageTest("a typed pass that undoes the outlining is pointed out", async (visit) => {
  await visit.open("Outlining repeated machine code");
  await setPipeline(visit, "codegen,machine-outliner,mem2reg");
  await visit.shows(".banner.warning", "mem2reg changes the IR after machine-outliner");
  await visit.showTab("Outliner");
  await visit.shows(".outliner-sizes", "nothing saved in the end");
});

pageTest("a bad profile is refused, and the good one stays", async (visit) => {
  const good = "passwalk-profile 1 blocks\nfunction 4d25767f9dce13f5 @main\nblock 0 77\nend\n";
  await visit.drop("main.c", "int main(void) { return 0; }");
  await dropFile(visit, "bb_info.prof", good);
  await visit.shows(".toast", "Loaded bb_info.prof");
  await dropFile(visit, "bb_info.prof", "junk");
  await visit.shows(".toast.error", "Nothing was loaded: bb_info.prof is not a profile");
  await dropFile(visit, "bb_info.prof", good.replace("@main", "@other"));
  await visit.shows(".toast.error", "fits no function here");
  await dropFile(visit, "bb_info.prof", good.replace("77", "78"));
  await visit.button("Undo").click();
  await visit.showTab("Run");
  assert.equal((await visit.download("Download bb_info.prof")).text, good);
});

pageTest("profiles of different runs are not mixed", async (visit) => {
  const heading = "function 4d25767f9dce13f5 @main";
  await visit.drop("main.c", "int main(void) { return 0; }");
  await dropFile(visit, "bb_info.prof", `passwalk-profile 1 blocks\n${heading}\nblock 0 7\nend\n`);
  await visit.shows(".toast", "Loaded bb_info.prof");
  await dropFile(visit, "edge_info.prof", `passwalk-profile 1 edges\n${heading}\nentry 3\nend\n`);
  await visit.shows(".toast", "Loaded edge_info.prof");
  await setPipeline(visit, "profile-printer");
  await goToRow(visit, "list the two profiles apart");
  await visit.shows(".reason-text", "not of one run");
});

pageTest("Compare tells two hand edits of one instruction apart", async (visit) => {
  await visit.page.setViewportSize({ width: 1280, height: 1600 });
  const retype = async (factor: number) => {
    await visit.pickLine("%mul = mul");
    await visit.typeEdit("Retype", `%mul = mul nsw i32 %2, ${factor}`);
    await visit.shows(".line.new", `%2, ${factor}`);
  };
  await visit.press("h");
  // The lines move up when the source makes way for the tools.
  await visit.page.locator(".cm-content").waitFor({ state: "hidden" });
  await visit.settled();
  await retype(3);
  await visit.showTab("Compare");
  await visit.button("Pin this point").click();
  await visit.showTab("IR");
  await goToRow(visit, "input");
  await retype(5);
  await visit.showTab("Compare");
  await visit.shows(".compared-parting", "They part at once.");
});

pageTest("the pin stays on its step when a pass is put before it", async (visit) => {
  await setPipeline(visit, "mem2reg,instcombine");
  await goToRow(visit, "a shift");
  await visit.showTab("Compare");
  await visit.button("Pin this point").click();
  await visit.shows(".compared section:first-child", "a shift");
  await setPipeline(visit, "verify,mem2reg,instcombine");
  await goToRow(visit, "input");
  await visit.shows(".compared section:nth-child(2)", "the input");
  await visit.shows(".compared section:first-child", "a shift");
  await visit.button("Remove instcombine").click();
  await visit.shows(".middle-pane .empty", "The pinned point is not in this history");
});

function lesson(settings: string): string {
  const program = "```c\nint f(int n) { return n ? 1 : 2; }\n```";
  return `---\nlesson: 1\n---\n# mine.md\n${program}\n## One\n\`\`\`show\n${settings}\n\`\`\`\nText.\n`;
}

pageTest("a lesson with faulty lines opens, and shows each with its cause", async (visit) => {
  await visit.drop("mine.md", lesson("at: dce\npasses: dce\nfunction: g\nset cfg: {critical}"));
  await visit.shows(".lesson-page", "Text.");
  await visit.shows(
    ".lesson-faults",
    /line 10: this at has no effect.*line 12: there is no function @g.*line 13: set cfg.*not JSON/s,
  );
});

pageTest("a lesson takes a view's state as a saved file has it", async (visit) => {
  await visit.showTab("Analyses");
  await visit.page.getByLabel("Analysis", { exact: true }).selectOption("Liveness");
  await visit.button("Share").click();
  const entry = (await visit.download("Save as a file")).text.match(/"analysis":(".*?\\"")/);
  assert(entry);
  await visit.button("Close").click();
  for (const line of [`set analysis: ${entry[1]}`, entry[0]]) {
    await visit.page.getByLabel("Analysis", { exact: true }).selectOption("Loops");
    await visit.drop("mine.md", lesson(`views: Analyses\n${line}`));
    await visit.lists(".graph-topic option:checked", ["Liveness"]);
    await visit.lists(".lesson-faults, .toast.error", []);
  }
});

pageTest("Share lists the program's input, and can leave it out", async (visit, afresh) => {
  const counter = "int getchar(void); int main(void) { while (getchar() >= 0) {} }";
  await visit.drop("count.c", counter);
  await setPipeline(visit, "profile-run");
  await visit.showTab("Run");
  await visit.page.locator("#run-stdin").fill("secret words");
  const file = { name: "marks.txt", mimeType: "text/plain", buffer: Buffer.from("secret marks") };
  await visit.page.locator(".run-files input[type=file]").setInputFiles(file);
  await visit.shows(".run-files", "marks.txt");
  await goToRow(visit, "annotate");
  await visit.button("Share").click();
  const unpacked = (link: string) =>
    inflateSync(Buffer.from(link.split("#pw1.")[1]?.split('"')[0] ?? "", "base64url")).toString();
  await visit.shows(".share-contents", /standard input, 12 bytes.*marks.txt/s);
  assert.match(unpacked(await sharedLink(visit)), /secret words.*secret marks/);

  await visit.page.getByRole("checkbox", { name: /standard input/ }).uncheck();
  await visit.page.getByRole("checkbox", { name: /marks.txt/ }).uncheck();
  const link = await sharedLink(visit);
  const frame = await visit.page.getByLabel("HTML to embed").inputValue();
  const saved = (await visit.download("Save as a file")).text;
  for (const content of [unpacked(link), unpacked(frame), saved]) {
    assert.match(content, /getchar/);
    assert.doesNotMatch(content, /secret|marks.txt/);
  }
  await (await afresh({ suffix: link })).shows(".toast", "left the program's input");
});

pageTest("a link shows its sender's looks, and leaves its reader's", async (sender, afresh) => {
  const isOn = (visit: Visit, name: RegExp, expected: boolean) =>
    eventually(async () =>
      assert.equal(await visit.button(name).getAttribute("aria-pressed"), String(expected)),
    );
  const [columns, costs] = [/^Before and after side by side/, /^Show each instruction's cost/];
  await sender.button(columns).click();
  await sender.button("Share").click();
  const link = await sharedLink(sender);

  const reader = await afresh();
  await reader.button(costs).click();
  await reader.page.goto(reader.page.url() + link);
  await isOn(reader, columns, true);
  await isOn(reader, costs, false);
  await reader.open("Counting edges");
  await isOn(reader, columns, false);
  await reader.page.reload();
  await isOn(reader, costs, true);
  await isOn(reader, columns, false);
});

const body = (...statements: string[]) =>
  `void use(int);\nvoid f(int n, int m) { ${statements.join(" ")} }`;

pageTest("a hand edit follows its store when two declarations are swapped", async (visit) => {
  await visit.drop("two.c", body("int a = 1;", "int b = 2;"));
  await visit.press("h");
  await visit.pickLine("store i32 1");
  await visit.button("Erase").click();
  await visit.shows(".line.removed", "store i32 1");
  await visit.pasteSource(body("int b = 2;", "int a = 1;"));
  await eventually(async () => {
    const ir = await visit.savedIr();
    assert.match(ir, /%b = alloca.*%a = alloca.*store i32 2/s);
    assert.doesNotMatch(ir, /store i32 1/);
  });
  await visit.pasteSource(body("int b = 2;", "int c = 3;"));
  await visit.shows(".banner.error", "no longer applies: store i32 1, ptr %a");
  await visit.lists(".chip.by-hand", ["1 edit"]);
});

pageTest("a veto follows its step, or says that it no longer applies", async (visit) => {
  await visit.drop("two.c", body("use(n * 2);", "use(m * 2);"));
  await goToRow(visit, "make %mul a shift");
  await visit.button("Veto").click();
  await visit.shows(".row[aria-current]", "vetoed");
  await visit.pasteSource(body("use(m * 2);", "use(n * 2);"));
  await visit.shows(".row", /make %mul1 a shift.*vetoed/);
  await visit.pasteSource(body("use(m * 2);"));
  await visit.shows(".banner.warning", "The veto of “make %mul a shift” in @f no longer applies");
  await visit.shows(".chips", "1 vetoed");
  await visit.button("Remove").click();
  await visit.lists(".banner, .chip small", []);
});

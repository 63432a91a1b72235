// Running the program, its counts, and the behaviour check.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { clang, eventually, passwalk, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

async function run(visit: Visit): Promise<void> {
  await visit.showTab("Run");
  await visit.button("Run").click();
}

async function executed(visit: Visit): Promise<number> {
  const [text = ""] = await visit.texts(".run-executed");
  return Number(text.replace(/\D/g, ""));
}

/** Waits until the IR shows this count beside the line that holds the text. */
async function showsCount(visit: Visit, text: string, count: string): Promise<void> {
  const cell = visit.page.locator(".ir-list .line", { hasText: text }).locator(".line-count");
  await eventually(async () => assert.equal(await cell.last().getAttribute("data-count"), count));
}

pageTest("a wrong pass is caught at its step, and a veto cures it", async (visit) => {
  await visit.open("Wrong: a swapped phi");
  await visit.shows(".check-summary", "wrong-swap-phi changes the behaviour");
  await visit.shows(".row[aria-current]", /reorder %cond.*wrong/);
  await visit.shows(".function-menu", "@larger");
  await visit.lists(".conduct .differing", ["larger of 3 and 8: 8", "larger of 3 and 8: 3"]);

  await visit.press("Home");
  await visit.page.locator(".row-verdict.differs").click();
  await visit.shows(".row[aria-current]", /reorder %cond.*wrong/);

  await visit.button(/^Veto/).click();
  await visit.shows(".check-summary", "Same on this input");
  assert.equal(await visit.page.locator(".row-verdict.same").count(), 2);
});

pageTest("an endless loop shows progress, can be stopped, and blocks nothing", async (visit) => {
  await visit.open("An endless loop");
  await run(visit);
  await visit.shows(".run-status", "Running");
  await visit.shows(".run-output", "Counting down...");
  const early = await executed(visit);
  await eventually(async () => assert((await executed(visit)) > early));

  await visit.page.locator(".row.step", { hasText: "promote" }).first().click();
  await visit.shows(".row[aria-current]", "promote");
  await visit.button("Stop").click();
  await visit.shows(".run-status", /Stopped.*from the input/);
  await visit.shows(".run-functions", "@main");

  await visit.page.getByRole("checkbox", { name: "Check" }).uncheck();
  await visit.shows(".check-summary", "off");
});

pageTest("a program gets its arguments, input and files", async (visit) => {
  const source = `
    #include <stdio.h>
    int main(int count, char **arguments) {
      FILE *in = fopen("in.bin", "rb"), *out = fopen("out.bin", "wb");
      int added = 0;
      if (!in || scanf("%d", &added) != 1) return 1;
      for (int byte; (byte = fgetc(in)) != EOF;) fputc(byte + added, out);
      printf("<b>%s</b>\\n", arguments[count - 1]);
      return count;
    }`;
  await visit.drop("copy.ll", clang(source));
  await visit.showTab("Run");
  const file = { name: "in.bin", mimeType: "text/plain", buffer: Buffer.from([0, 200, 250]) };
  await visit.page.locator(".run-files input").setInputFiles(file);
  await visit.page.getByLabel("Input", { exact: true }).pressSequentially("5");
  await visit.page.getByLabel("Arguments").pressSequentially('one "and two"');
  await visit.press("Enter");

  await visit.shows(".run-status", "Exit status 3");
  await visit.lists(".run-output", ["<b>and two</b>\n"]);
  assert.deepEqual([...(await visit.download("Download out.bin")).bytes], [5, 205, 255]);

  await visit.page.reload();
  await visit.settled();
  await run(visit);
  await visit.shows(".run-status", "Exit status 3");
  await visit.button("Remove in.bin").click();
  await visit.shows(".run-status", "out of date");
});

pageTest("a function is run and checked alone", async (visit) => {
  const source = "int bump(int *cells, int n) { while (n--) cells[n]++; return *cells; }";
  await visit.drop("bump.ll", clang(source, "-fno-discard-value-names"));
  await visit.showTab("Run");
  await visit.shows(".check-summary", "Not checked");
  await visit.page.locator("#run-entry").selectOption("bump");
  await visit.page.getByLabel("ptr %cells").pressSequentially("[4, 5, 6]");
  await visit.page.getByRole("textbox", { name: "i32 %n" }).pressSequentially("2");
  await visit.button("Run").click();
  await visit.shows(".run-output", /^5\n%cells = .*\[5, 6, 6\]$/);
  await visit.shows(".check-summary", "Same on this input");
});

pageTest("a fault has its call stack, leads to its line, and blames no pass", async (visit) => {
  const source = `
    #include <stdlib.h>
    int first(int *cells) { return *cells; }
    int main(void) { int *cells = malloc(4); free(cells); return first(cells); }`;
  await visit.drop("freed.ll", clang(source));
  await run(visit);
  await visit.shows(".check-summary", "The original program faults");
  await visit.shows(".fault", /free.*@first.*load.*@main.*call/);

  await visit.press("End");
  await visit.page.locator(".fault-spot").nth(1).click();
  await visit.shows(".row[aria-current]", "input");
  await visit.shows(".ir-list .line:has(.selected)", "call i32 @first");
});

pageTest("counts follow the cursor, and a profile from a run can be dropped", async (visit) => {
  await visit.open("Counting edges");
  await visit.shows(".row-executed", /\d+(\.\d)?k/);
  const counts = visit.page.locator(".view-tools").getByRole("button", { name: /^Counts/ });
  await counts.first().click();
  await showsCount(visit, "srem", "5287");
  await visit.press("Shift+ArrowRight", "End");
  await run(visit);
  await visit.shows(".run-output", "168 primes");
  const profile = (await visit.download("Download edge_info.prof")).bytes;

  await visit.dropLater("edge_info.prof", profile.toString()).then((drop) => drop());
  await visit.shows(".run-files", "loaded profile");
  await visit.page.locator(".run-functions").getByRole("button", { name: "@is_prime" }).click();
  assert.equal(await counts.first().getAttribute("aria-pressed"), "false");
  await showsCount(visit, "srem", "5287");
});

pageTest("one click puts the weights of a run on the CFG, at any step", async (visit) => {
  await visit.open("Counting edges");
  await visit.showTab("CFG");
  const graph = visit.page.locator(".graph-surface");
  assert.doesNotMatch((await graph.textContent()) ?? "", /5287/);
  const counts = visit.page.locator(".graph-tools").getByRole("button", { name: /^Counts/ });
  await counts.click();
  await visit.shows(".graph-caption", "Counts from a run of this IR.");
  await visit.shows(".graph-surface", /5287 \(\d+(\.\d)?%\)/);
  await visit.press("End");
  await visit.shows(".graph-caption", "Counts from a run of this IR.");
  await counts.click();
  await eventually(async () => assert.doesNotMatch((await graph.textContent()) ?? "", /%\)/));
});

pageTest(
  "a rollback mends a wrong edit, and each row is judged against the input",
  async (visit) => {
    await visit.drop("sum.ll", "define i32 @main() {\n  %sum = add i32 1, 2\n  ret i32 %sum\n}\n");
    await visit.press("h");
    await visit.button("Save").click();
    await visit.shows(".hand-bar", "1 open checkpoint");
    await visit.pickLine("%sum = add");
    await visit.typeEdit("Retype", "%sum = add i32 1, 3");
    await visit.shows(".line.new", "1, 3");
    await visit.pickLine("%sum = add");
    await visit.typeEdit("Rename", "total");
    await visit.shows(".row[aria-current]", "rename");
    await visit.button("Rollback").first().click();
    await visit.shows(".hand-bar", "0 open checkpoints");
    await visit.showTab("Run");

    await visit.shows(".check-summary", "Same on this input");
    await visit.shows(".check-remark", /Step 2 changed the behaviour, and .* mended that/);
    const marks = await visit.page
      .locator(".row-verdict:is(.same, .differs)")
      .evaluateAll((all) => all.map((mark) => mark.classList.contains("same")));
    assert.deepEqual(marks, [true, false, false, true]);
    await visit.page.locator(".row-verdict.differs").last().click();
    await visit.shows(".row[aria-current]", /%sum.*wrong/);
  },
);

pageTest("a step after which the program no longer ends is named", async (_, visitAfresh) => {
  const ir = readFileSync("tests/scripts/check/endless_loop.ll", "utf8");
  const link = passwalk(["share", "-passes=wrong-swap-phi", "--run-fuel=100000"], ir).trim();
  const visit = await visitAfresh({ suffix: link.slice(link.indexOf("#")) });
  await visit.showTab("Run");
  await visit.shows(".check-summary", "wrong-swap-phi changes the behaviour");
  await visit.shows(".conducts", /exits with status 0.*has not ended after/s);
});

pageTest("a right fold of strcmp is not blamed for the magnitude", async (visit) => {
  await visit.drop("order.c", readFileSync("tests/scripts/check/open_strcmp.c", "utf8"));
  await visit.button("Add pass").click();
  await visit.page.getByRole("option", { name: /^instcombine/ }).click();
  await visit.showTab("Run");
  await visit.shows(".check-remark", /strcmp.*leaves open/);
  await visit.shows(".check-summary", "Same on this input");
});

pageTest("after a fault, the table of counts adds up to the total", async (visit) => {
  await visit.drop("zero.ll", "define i32 @main() {\n  %q = sdiv i32 1, 0\n  ret i32 %q\n}\n");
  await run(visit);
  await visit.shows(".run-status", "Fault");
  await visit.lists(".run-functions .heated", [String(await executed(visit))]);
});

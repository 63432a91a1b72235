// LLVM's own work in the page: dumps, two files as before and after, and external passes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { clang, eventually, passwalk } from "./harness.ts";
import { pageTest } from "./suite.ts";

const SUM = await readFile("static/examples/sum.c", "utf8");

/** What `opt` prints while it works. No value has a name, so LLVM renumbers them all the time. */
function dumpOf(...options: string[]): string {
  const input = clang(SUM, "-O2", "-Xclang", "-disable-llvm-passes");
  const opt = spawnSync("opt-22", ["-O2", "-disable-output", ...options], { input });
  assert.equal(opt.status, 0);
  return opt.stderr.toString();
}

pageTest("a value is followed through LLVM's passes, and ours branch off", async (visit) => {
  const dump = dumpOf("-print-changed", "-print-module-scope");
  await visit.drop("dump.txt", dump);
  await visit.lists(".chip-name", ["dump"]);
  await visit.shows(".history-list", "SROAPass");

  const product = visit.page.locator(".ir-list .line", { hasText: "= mul nsw" });
  const name = (await product.innerText()).match(/%\d+/)?.[0] ?? "";
  const sum = visit.page.locator(".ir-list .line", { hasText: new RegExp(`add nsw.*, ${name}`) });
  const followed = (await sum.innerText()).match(/%\d+/)?.[0] ?? "";
  await sum.getByText(followed, { exact: true }).click();
  await visit.shows(".trail-head", `History of ${followed}`);
  let passes: string[] = [];
  await eventually(async () => {
    passes = await visit.texts(".trail-steps .row-pass");
    assert(new Set(passes).size >= 5, passes.join());
  });
  for (const [index, pass] of passes.slice(0, 5).entries()) {
    await visit.page.locator(".trail-steps button").nth(index).click();
    await visit.shows(".reason", pass.split(".")[0] ?? "");
    await visit.shows(".ir-list", `${followed} = add`);
  }

  await visit.press("Escape", "End");
  await visit.showTab("Compare");
  await visit.button("Pin this point").click();
  await visit.button("To the input").click();
  await visit.press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
  await visit.button("Roll back to here").click();
  await visit.lists(".chip-name", ["dump<3>"]);
  await visit.choosePass("loop-rotate");
  await visit.lists(".chip-name", ["dump<3>", "loop-rotate"]);
  await visit.settled();
  await visit.showTab("Compare");
  await visit.shows('[aria-label="Compared lines"]', "phi");
  const ours = passwalk(["opt", "-passes=dump<3>,loop-rotate"], dump);
  assert.equal(await visit.savedIr(), ours);

  await visit.reload();
  await visit.press("End", "s");
  const file = await visit.download("Save as a file");
  assert(file.text.length * 4 < dump.length);
  assert.equal(passwalk(["replay", "-"], file.text), ours);
});

pageTest("a pasted dump says what it lacks, and a veto says what it stops", async (visit) => {
  await visit.pasteSource(dumpOf("-print-changed"));
  await visit.shows(".toast", "With -print-module-scope");
  await visit.settled();
  await visit.vetoFirstStep();
  await visit.shows(".banners", "a veto, an edit or another pass has changed that IR");
});

pageTest("remarks that come with a dump give LLVM's reasons", async (visit) => {
  const remarks = spawnSync("opt-22", ["-O2", "-disable-output", "-pass-remarks-output=-"], {
    input: clang(SUM, "-O2", "-Xclang", "-disable-llvm-passes"),
  });
  const files = { "sum.yaml": remarks.stdout.toString(), "sum.txt": dumpOf("-print-changed") };
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(text),
  }));
  await visit.page.locator(".header input[type=file]").setInputFiles(chosen);
  await visit.shows(".document-menu", "sum.txt");
  await visit.settled();
  await visit.page.locator(".ir-list").waitFor();
  await visit.press("End", "s");
  const link = await visit.download("Save as a file");
  assert.match(link.text, /'sum' inlined into 'main'/);
});

const BEFORE = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n";

pageTest("two files open as before and after", async (visit) => {
  await visit.chooseFiles({
    "a.ll": BEFORE,
    "b.ll": BEFORE.replace("mul i32 %x, 8", "shl i32 %x, 3"),
  });
  await visit.button("Before and after").click();
  await visit.shows(".history-list", "after.1");
  await visit.settled();
  await visit.press("End");
  await visit.shows(".ir-list", "%y = shl");
});

pageTest("a link shows what an external command did", async (visit) => {
  const words = ["share", "--as-file", "-passes=theirs", "--external", "theirs=sed s/8/9/"];
  await visit.dropLater("link.passwalk", passwalk(words, BEFORE)).then((drop) => drop());
  await visit.shows(".history-list", "change @f");
  await visit.shows(".ir-list", "%x, 9");
});

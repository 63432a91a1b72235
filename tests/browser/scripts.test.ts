// Writing a pass in Python in the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { passwalk, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const PROGRAM = `int half(int n) { return n / 2; }
int main(int argc, char **argv) { return half(argc * 8 - 11) + 5; }`;

const halving = (...lines: string[]) => `def run(function):
    for inst in function.instructions:
        if inst.opcode == "sdiv" and inst.operands[1].value == 2:
            x = inst.operands[0]
            print("found", inst)
            with step(f"halve {x}", "A shift is cheaper."):
${lines.map((line) => `                ${line}\n`).join("")}`;

async function dropScript(visit: Visit, name: string, text: string): Promise<void> {
  await (await visit.dropLater(name, text))();
  await visit.shows('.files [aria-selected="true"]', name);
  await visit.settled();
}

pageTest("a wrong pass leads to its line, is mended, and is shared", async (visit, afresh) => {
  await visit.drop("half.c", PROGRAM);
  await visit.choosePass("Write a pass in Python");
  await visit.shows(".console", /@half costs \d/);

  await visit.pasteSource("def run(function)\n");
  await visit.shows(".problems", /SyntaxError.*mine.py, line 1/);
  await visit.pasteSource(halving('inst.replace_with(f"ashr i32 {x.nam}, 1")'));
  await visit.shows(".problems", "did you mean name?");
  await visit.shows(".console", /found %div.*Traceback.*line 7, in run/s);
  await visit.shows(".cm-lintRange-error", "inst");
  await visit.showTab("half.c");
  await visit.showTab("Compare");
  await visit.page.locator(".banner.error").getByText("mine.py, line 7").click();
  await visit.shows(".cm-activeLineGutter", "7");

  await visit.pasteSource(halving('inst.replace_with(f"ashr i32 {x}, 1")'));
  await visit.page.getByText("changes the behaviour").first().waitFor();
  await visit.page.locator(".history-list").getByText("halve").click();
  await visit.page.locator(".reason").getByText("mine.py, line 6").click();
  await visit.shows(".cm-activeLineGutter", "6");

  await visit.pasteSource(
    halving(
      'sign = inst.insert_before(f"lshr i32 {x}, 31")',
      'even = inst.insert_before(f"add i32 {x}, {sign}")',
      'inst.replace_with(f"ashr i32 {even}, 1")',
    ),
  );
  await visit.page.getByText("changes the behaviour").first().waitFor({ state: "detached" });
  await visit.press("End");
  const reader = await afresh({ suffix: await visit.fragment() });
  await reader.shows(".console", "found %div");
  await reader.shows(".history-list", "halve %n");
});

pageTest("a script gives the same bytes in the page and in the command", async (visit) => {
  const [, ...blocks] = readFileSync("docs/scripts.md", "utf8").split("```python\n");
  const scripts = blocks.map((block) => block.split("```")[0] ?? "");
  const probe = `import math
def run(f):
    numbers = {hash("a"), hash((1, 2.5)), id(f), hash(f), 2**70 // 3, len({*f.blocks})}
    text = f"{numbers} {math.exp(0.3)} {math.sin(1e9)} {1.1**0.7}"
    f.entry.rename("b" + "".join([it for it in text if it.isdigit()]))`;
  await visit.drop("graph.c", readFileSync("tests/programs/graph.c", "utf8"));
  for (const [index, script] of [...scripts, probe].entries()) {
    await dropScript(visit, `p${index}.py`, script);
  }
  await visit.press("End");
  const shown = await visit.savedIr();
  await visit.press("s");
  const file = await visit.download("Save as a file");
  assert.match(shown, /^b\d{40,}:/m);
  assert.equal(passwalk(["replay", "-"], file.text), shown);
});

pageTest("a script that never ends is stopped, and the page goes on", async (visit) => {
  await visit.drop("half.c", PROGRAM);
  await dropScript(visit, "mine.py", "def run(f):\n  while True:\n    pass");
  await visit.shows(".problems", "time limit of 6 seconds");
  for (const [body, limit] of [
    ["run(f)", "limit of 1000"],
    ["s = 'ab'\n  while True:\n    s += s", "memory limit"],
    ["x = []\n  while True:\n    x.append([0] * 1000)", "memory limit"],
    [
      "x = []\n  for _ in range(9999):\n    x = [x]\n  x == x[0]",
      /RecursionError|Python has stopped/,
    ],
    [`x = ${"(".repeat(20000)}`, "SyntaxError"],
  ] as const) {
    await visit.pasteSource(`def run(f):\n  ${body}`);
    await visit.shows("body", limit);
  }
  await visit.pasteSource("def run(f):\n  print('<b>well</b>')");
  await visit.showTab("Console");
  await visit.shows(".console", "<b>well</b>");
});

pageTest("Python is downloaded only when needed, and again after a failure", async (visit) => {
  let requests = 0;
  await visit.page.route(/python_bg/, (route) => (requests++ ? route.continue() : route.abort()));
  await visit.drop("half.c", PROGRAM);
  assert.equal(requests, 0);
  await dropScript(visit, "mine.py", "def run(f):\n  missed('first')");
  await visit.shows(".problems", "Python could not be downloaded");
  await visit.pasteSource("def run(f):\n  missed('second')");
  await visit.shows(".history-list", "second");
  await visit.page.context().setOffline(true);
  await visit.pasteSource("def run(f):\n  missed('third')");
  await visit.shows(".history-list", "third");
  assert.equal(requests, 2);
});

pageTest("the editor completes and explains the API", async (visit) => {
  await visit.drop("half.c", PROGRAM);
  await visit.choosePass("Write a pass in Python");
  await visit.shows(".console", "@half");
  await visit.page.locator(".cm-line").getByText("opcode").hover();
  await visit.shows(".api-help", "Value.opcode: str | None");
  await visit.page.locator(".cm-content").press("ControlOrMeta+End");
  await visit.page.keyboard.type("function.entry.fron");
  await visit.shows(".cm-tooltip-autocomplete", "frontierBlock");
  await visit.page.getByRole("option", { name: "frontier" }).click();
  await visit.shows(".cm-content", "function.entry.frontier");
});

pageTest("an own analysis is stepped through like liveness", async (visit) => {
  const [, script = ""] =
    /```python\n(# stored.py.*?)```/s.exec(readFileSync("docs/scripts.md", "utf8")) ?? [];
  await visit.open("Euclid's algorithm");
  await dropScript(visit, "stored.py", script);
  await visit.showTab("Analyses");
  await visit.shows(".pane", "so this is the fixed point");
  await visit.button("Next block").click();
  await visit.shows(".pane", "Your analysis: round 1 visits %entry");
  await visit.button("Table").click();
  await visit.shows(".graph-rounds thead", /Start.*Round 1.*inout/s);
});

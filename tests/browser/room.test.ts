// Which view is where: filling the window, collapsing panes, presenting, and following the pass.

import assert from "node:assert/strict";
import { deflateSync, inflateSync } from "node:zlib";
import { eventually, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const SHOWN = ".view-head .tab[aria-selected=true]";
const PHONE = { viewport: { width: 375, height: 667 } };

async function boxOf({ page }: Visit, selector: string) {
  const box = await page.locator(selector).first().boundingBox();
  assert(box, `${selector} is not on the screen`);
  return box;
}

function hasPanes({ page }: Visit, ...expected: string[]): Promise<void> {
  const shown = () =>
    page.locator(".pane:visible").evaluateAll((panes) => panes.map((it) => it.classList[1]));
  const classes = expected.map((name) => `${name}-pane`);
  return eventually(async () => assert.deepEqual(await shown(), classes));
}

pageTest("a key or a button gives a view the window, with the controls", async (visit) => {
  await visit.button("Give this view the whole window").last().click();
  await hasPanes(visit, "right");
  const graph = await boxOf(visit, ".right-pane .result");
  assert(graph.width === 1280 && graph.height > 550, JSON.stringify(graph));
  await visit.press("ArrowRight");
  await visit.shows(".reason", "promote");
  await visit.shows(".function-menu", "@sum");
  await visit.press("f");
  await hasPanes(visit, "history", "middle", "right");

  await visit.page.locator(".ir-list .name").first().click();
  await visit.press("f");
  await hasPanes(visit, "middle");
  await visit.press("Escape");
  await visit.lists(".ir-list .selected", []);
  await hasPanes(visit, "middle");
  await visit.press("Escape");
  await hasPanes(visit, "history", "middle", "right");
});

pageTest("panes collapse, all but the last", async (visit) => {
  await visit.button("Show the history pane").click();
  await hasPanes(visit, "middle", "right");
  await visit.page.getByRole("separator").hover();
  await visit.page.mouse.down();
  await visit.page.mouse.move(500, 300);
  await visit.page.mouse.up();
  await eventually(async () => assert(Math.abs((await boxOf(visit, ".right-pane")).x - 500) < 3));
  await visit.press("2", "3");
  await hasPanes(visit, "right");
  await visit.press("e");
  await hasPanes(visit, "middle", "right");
});

pageTest("any view sits in either pane, and the editor keeps its undo", async (visit) => {
  await visit.typeSource("// moved");
  await visit.pickView("Source", ".right-pane");
  await visit.lists(SHOWN, ["CFG", "Source"]);
  await visit.pickView("IR", ".middle-pane");
  await visit.button("Next step").click();
  await visit.shows(".count-steps", "step 1 of");
  await visit.lists(SHOWN, ["IR", "Source"]);
  await visit.shows(".right-pane .cm-content", "// moved");
  await visit.page.locator(".cm-content").press("ControlOrMeta+z");
  await eventually(async () =>
    assert(!(await visit.texts(".cm-content")).join().includes("moved")),
  );
});

pageTest("a presentation enlarges lists and graphs, and the pointer still fits", async (visit) => {
  const parts = [".ir-list .line", ".why", ".graph-zoom button"];
  const heights = () => Promise.all(parts.map(async (it) => (await boxOf(visit, it)).height));
  const text = ".graph-surface text";
  await visit.page.locator(text).first().waitFor();
  const [before, textBefore] = [await heights(), await boxOf(visit, text)];
  await visit.press("p");
  await hasPanes(visit, "middle", "right");
  assert(await visit.page.locator(".header").isHidden());
  await eventually(async () => {
    const growth = (await heights()).map((height, index) => height / (before[index] ?? 0));
    assert(Math.min(...growth) > 1.3, `${growth}`);
    assert((await boxOf(visit, text)).height > textBefore.height * 1.1);
  });
  const footer = await boxOf(visit, ".footer");
  assert(Math.abs(footer.y + footer.height - 720) < 2);

  // The graph may still be gliding to the middle of its new pane.
  await visit.atRest();
  const start = await boxOf(visit, ".graph-node");
  await visit.page.mouse.move(1000, 300);
  await visit.page.mouse.down();
  await visit.page.mouse.move(1060, 300, { steps: 2 });
  await visit.page.mouse.up();
  await eventually(async () => {
    const moved = (await boxOf(visit, ".graph-node")).x - start.x;
    assert(Math.abs(moved - 60) < 4, `the graph moved by ${moved}`);
  });
  await visit.button("Presentation mode").click();
  await hasPanes(visit, "history", "middle", "right");
});

pageTest("the view follows the pass until the user chooses one", async (visit) => {
  await visit.drop("f.c", "int f(int x) { return x + 1; }");
  await visit.button("Edit the pipeline as text").click();
  await visit.page.getByLabel("-passes=").fill("mem2reg,codegen,machine-outliner");
  await visit.press("Enter");
  await visit.shows(".chips", "machine-outliner");
  await visit.press("End");
  await visit.lists(SHOWN, ["Assembly", "Outliner"]);
  await visit.press("Home");
  await visit.lists(SHOWN, ["IR", "CFG"]);
  await visit.showTab("Analyses");
  await visit.press("End");
  await visit.lists(SHOWN, ["Assembly", "Analyses"]);
  await visit.page.locator(".right-pane .views-menu > button").click();
  await visit.page.getByLabel("suits the step's pass").check();
  await visit.lists(SHOWN, ["Assembly", "Outliner"]);
});

pageTest("the layout travels in a link and in a draft", async (visit, afresh) => {
  await visit.drop("f.c", "int f(int x) { return x + 1; }");
  await visit.pickView("Heap", ".middle-pane");
  await visit.pickView("IR", ".right-pane");
  await visit.press("1");
  const other = await afresh({ suffix: await visit.fragment() });
  await other.lists(SHOWN, ["Heap", "IR"]);
  await hasPanes(other, "middle", "right");

  await visit.press("p", "f");
  await hasPanes(visit, "right");
  await visit.reload();
  await visit.page.locator(".presenting.filled .right-pane .ir-list").waitFor();
});

pageTest("a presentation can be shared while it lasts", async (visit, afresh) => {
  await visit.press("p", "f", "s");
  const link = await visit.page.getByLabel("Link", { exact: true }).inputValue();
  const other = await afresh({ suffix: new URL(link).hash });
  await other.page.locator(".presenting.filled .ir-list").waitFor();
  await hasPanes(other, "middle");
});

pageTest("a link of release 0.1 opens on its tabs, whatever its pass", async (visit, afresh) => {
  await visit.open("Outlining repeated machine code");
  await visit.press("End");
  await visit.shows(".reason-head", "outlin");
  const data = Buffer.from((await visit.fragment()).slice("#pw1.".length), "base64url");
  const file = JSON.parse(inflateSync(data).toString());
  file.link.view = { page: JSON.stringify({ views: ["IR", "Run"] }) };
  const suffix = `#pw1.${deflateSync(JSON.stringify(file)).toString("base64url")}`;
  await (await afresh({ suffix })).lists(SHOWN, ["IR", "Run"]);
});

pageTest("a lesson's page sets the layout, and takes it back", async (visit) => {
  const lesson = [
    "---\nlesson: 1\npasses: mem2reg\n---\n# room.md\n```c\nint f(int x) { return x; }\n```",
    '## One\n```show\nset layout: {"middle": "Heap", "filled": "middle"}\n```',
    "## Two",
  ];
  await visit.drop("room.md", lesson.join("\n"));
  await visit.lists(SHOWN, ["Heap"]);
  await hasPanes(visit, "history", "middle");
  await visit.lists(".lesson-faults", []);
  await visit.button("Next").click();
  await visit.lists(SHOWN, ["IR", "CFG"]);
});

pageTest("on a phone a lesson's link opens on its text", async (teacher, afresh) => {
  await teacher.open("SSA construction");
  await teacher.showTab("IR");
  const student = await afresh({ ...PHONE, suffix: await teacher.fragment() });
  await student.lists(SHOWN, ["Lesson"]);
  assert(await student.page.locator(".lesson-page").isVisible());
  await student.showTab("Run");
  await hasPanes(student, "right");
});

pageTest("on a phone no tab is cut off, whatever the views", async (visit) => {
  await visit.showTab("Assembly");
  await visit.showTab("Overview");
  await visit.page.setViewportSize(PHONE.viewport);
  await visit.lists(".view-head .tab", ["History", "Assembly", "Overview"]);
  const strip = visit.page.locator(".view-head .tabs");
  assert.equal(await strip.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
});

pageTest("a low or zoomed window still shows IR", async (visit) => {
  await visit.press("ArrowRight");
  // The first is 1280x720 at 200% zoom.
  for (const [width, height] of [
    [640, 360],
    [667, 375],
    [812, 375],
    [1280, 375],
    [375, 667],
  ] as const) {
    await visit.page.setViewportSize({ width, height });
    await eventually(async () => {
      const [list, footer] = [await boxOf(visit, ".ir-list"), await boxOf(visit, ".footer")];
      assert(list.height >= 7 * 21, `the IR is ${list.height} high at ${width}x${height}`);
      assert(footer.y + footer.height <= height + 1);
    });
  }
});

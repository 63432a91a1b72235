// The CFG view, and what all graphs share: the camera, the selection and saving.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { chromiumTest, pageTest } from "./suite.ts";

const DIAMOND = `
define i32 @f(i32 %x, i1 %c) {
entry:
  br i1 %c, label %left, label %"<b>right</b>"
left:
  %slot.value = add i32 %x, 1
  br label %join
"<b>right</b>":
  br label %join
join:
  %r = phi i32 [ %slot.value, %left ], [ 0, %"<b>right</b>" ]
  ret i32 %r
}`;

/** A run of blocks in which only the last has anything to fold. */
function chain(length: number): string {
  const link = (at: number) =>
    `b${at}:\n  call void @g()\n  br i1 %c, label %b${at + 1}, label %b0\n`;
  const links = Array.from({ length }, (_, at) => link(at)).join("");
  const last = `b${length}:\n  %sum = add i32 1, 2\n  ret i32 %sum\n`;
  return `declare void @g()\ndefine i32 @f(i1 %c) {\nentry:\n  br label %b0\n${links}${last}}`;
}

function block(visit: Visit, name: string) {
  return visit.page.locator(`.graph-node[data-name="%${name}"]`);
}

async function frame(visit: Visit, selector: string) {
  await visit.atRest();
  const box = await visit.page.locator(selector).boundingBox();
  assert(box, `${selector} is not drawn`);
  return box;
}

async function isOnScreen(visit: Visit, selector: string): Promise<boolean> {
  const [pane, box] = [await frame(visit, ".graph-surface"), await frame(visit, selector)];
  // A box includes its outline, which stays a pixel wide at any zoom.
  const within = (start: number, length: number, from: number, room: number) =>
    from - 1 <= start && start + length <= from + room + 1;
  return (
    within(box.x, box.width, pane.x, pane.width) && within(box.y, box.height, pane.y, pane.height)
  );
}

pageTest("a step marks the blocks that it changed, which stay the same elements", async (visit) => {
  await block(visit, "entry").evaluate((node) => node.setAttribute("data-seen", ""));
  await visit.lists(".graph-changed", []);
  await visit.press("ArrowRight");
  await visit.shows(".graph-node.graph-changed[data-seen]", "entry");
  assert(!(await visit.texts(".graph-line")).join().includes("%n.addr"));
});

pageTest("text fits its block, and markup in a name stays text", async (visit) => {
  await visit.drop("diamond.ll", DIAMOND);
  await visit.lists(".graph-title", ["entry", "left", '"<b>right</b>"', "join"]);
  await visit.lists(".graph-label", ["T", "F"]);
  const overhangs = await visit.page.locator(".graph-node text").evaluateAll((texts) =>
    texts.filter((text) => {
      const box = text.closest(".graph-node")?.querySelector(".graph-frame");
      return !box || text.getBoundingClientRect().right > box.getBoundingClientRect().right;
    }),
  );
  assert.equal(overhangs.length, 0);
});

pageTest("the graph and the IR share one selection, by mouse and by keyboard", async (visit) => {
  await visit.drop("diamond.ll", DIAMOND);
  await visit.showTab("IR");
  await block(visit, "left").locator(".graph-title").hover();
  await visit.shows(".ir-list .hovered", "%left");
  await visit.clickInIr("%slot.value");
  await visit.lists(".graph-line .selected", ["%slot.value", "%slot.value"]);

  await visit.page.locator(".graph-surface").focus();
  await visit.press("ArrowDown", "ArrowDown");
  await visit.lists(".graph-node.selected .graph-title", ["left"]);
  await visit.shows(".ir-list .selected", "%left");
});

pageTest("dragging pans and selects nothing; the wheel zooms; Fit shows it all", async (visit) => {
  await visit.drop("diamond.ll", DIAMOND);
  await visit.shows(".graph-title", "join");
  const entry = '.graph-node[data-name="%entry"]';
  const before = await frame(visit, entry);
  const { mouse, keyboard } = visit.page;
  await mouse.move(before.x + 20, before.y + 10);
  await mouse.down();
  await mouse.move(before.x + 50, before.y + 110, { steps: 4 });
  await mouse.up();
  assert(Math.abs((await frame(visit, entry)).y - before.y - 100) < 2);
  await visit.lists(".graph-node.selected", []);

  await keyboard.down("Control");
  for (let notch = 0; notch < 8; notch++) {
    await mouse.wheel(0, -100);
  }
  await keyboard.up("Control");
  await eventually(async () => assert((await frame(visit, entry)).width > 2 * before.width));
  assert(!(await isOnScreen(visit, ".graph-world")));
  await visit.button("Fit the graph").click();
  await eventually(async () => assert(await isOnScreen(visit, ".graph-world")));
});

pageTest("a large graph draws only what is in view, and follows the step", async (visit) => {
  await visit.drop("chain.ll", chain(1000));
  await visit.shows(".graph-title", "b1");
  await visit.lists(".graph-line", []);
  assert((await visit.page.locator(".graph-node").count()) < 40);

  await visit.press("ArrowRight");
  await visit.lists(".graph-node.graph-changed .graph-title", ["b1000"]);
  await eventually(async () => assert(await isOnScreen(visit, ".graph-node.graph-changed")));
  await visit.button("Instructions").click();
  await visit.shows(".graph-line", "ret i32 3");

  await visit.button("Fit the graph").click();
  await visit.shows(".graph-signposts .graph-changed", "b1000");
  await eventually(async () => assert(await isOnScreen(visit, ".graph-surface .graph-sketch")));
});

pageTest("the graph saves as SVG and as DOT", async (visit) => {
  await visit.drop("diamond.ll", DIAMOND);
  await visit.shows(".graph-title", "join");
  const save = async (format: string) => {
    const { name, text } = await visit.download(`Save as ${format}`);
    assert.equal(name, `f.cfg.${format.toLowerCase()}`);
    return text;
  };
  assert.match(await save("DOT"), /n0 -> n1 \[label="T"\]/);
  const titles = await visit.page.evaluate(
    (svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...picture.querySelectorAll(".graph-title")].map((title) => title.textContent);
    },
    await save("SVG"),
  );
  assert.deepEqual(titles, ["entry", "left", '"<b>right</b>"', "join"]);
});

for (const [reducedMotion, duration] of [
  ["no-preference", /^0\.\d+s$/],
  ["reduce", /^0s$/],
] as const) {
  const check = async (visit: Visit) => {
    const style = block(visit, "entry").evaluate((it) => getComputedStyle(it).transitionDuration);
    assert.match(await style, duration);
  };
  chromiumTest(`blocks glide, or not, with reduced motion at ${reducedMotion}`, check, {
    reducedMotion,
  });
}

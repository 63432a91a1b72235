// Themes, pane sizes, and small screens.

import assert from "node:assert/strict";
import { eventually, type Visit } from "./harness.ts";
import { chromiumTest, pageTest } from "./suite.ts";

function background({ page }: Visit): Promise<string> {
  return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
}

async function assertControlsFit({ page }: Visit): Promise<void> {
  const screen = page.viewportSize();
  assert(screen);
  for (const button of await page.locator(".footer button, .header-tools button").all()) {
    const box = await button.boundingBox();
    assert(box && box.x >= 0 && box.x + box.width <= screen.width);
    assert(box.y + box.height <= screen.height);
  }
}

chromiumTest(
  "the theme follows the system until one is chosen, which is remembered",
  async (visit) => {
    const dark = await background(visit);
    await visit.button("Use the light theme").click();
    await visit.page.reload();
    await visit.settled();
    assert.equal(await background(visit), "rgb(255, 255, 255)");
    assert.notEqual(dark, "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);

pageTest("a pane is resized by pointer and by key", async (visit) => {
  const hasWidth = (pixels: number) =>
    eventually(async () => {
      const box = await visit.page.locator(".history-pane").boundingBox();
      assert(box && Math.abs(box.width - pixels) < 3, `${box?.width} should be ${pixels}`);
    });
  const handle = visit.page.getByRole("separator", { name: "Width of the history" });
  await handle.hover();
  await visit.page.mouse.down();
  await visit.page.mouse.move(400, 300);
  await visit.page.mouse.up();
  await hasWidth(400);
  await handle.press("ArrowLeft");
  await hasWidth(400 - 0.02 * 1280);
  await visit.shows(".count-steps", "step 0 of");
});

pageTest("it fits 1280x720 at 150% zoom", assertControlsFit, {
  viewport: { width: 853, height: 480 },
});

chromiumTest(
  "on a phone the panes are tabs",
  async (visit) => {
    await assertControlsFit(visit);
    assert(await visit.page.locator(".history-pane").isHidden());
    await visit.showTab("History");
    await visit.page.locator(".row.step").first().tap();
    assert(await visit.page.locator(".middle-pane").isHidden());
    await visit.showTab("IR");
    await visit.shows(".line.removed", "alloca");
  },
  { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
);

pageTest(
  "at 150% zoom a long pipeline and the hand tools leave room for the IR",
  async (visit) => {
    await visit.button("Edit the pipeline as text").click();
    await visit.page.getByLabel("-passes=").fill(Array(30).fill("instcombine").join());
    await visit.press("Enter");
    await visit.shows(".chips", "instcombine".repeat(30));
    await visit.press("h");
    await visit.page.locator(".hand-panel").waitFor();
    const list = await visit.page.locator(".ir-list").boundingBox();
    assert(list && list.height > 100, `the IR is ${list?.height} high`);
  },
  { viewport: { width: 853, height: 480 } },
);

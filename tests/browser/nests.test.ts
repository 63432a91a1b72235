// Scalar evolution and dependences, in the Analyses view and on hover.

import assert from "node:assert/strict";
import { pageTest } from "./suite.ts";

pageTest("recurrences and dependences are stepped, once the slots are gone", async (visit) => {
  const choose = (menu: string, label: string) =>
    visit.page.getByLabel(menu, { exact: true }).selectOption({ label });
  const lookAt = async (name: string) => {
    await visit.page.locator(".function-menu > button").first().click();
    await visit.page.locator(".choice-title").getByText(name, { exact: true }).click();
  };
  await visit.open("Loop nests");
  await choose("Analysis", "Scalar evolution");
  await visit.shows(".right-pane .empty", "still in stack slots");
  await visit.button("Go to where they are values").click();
  await lookAt("@paths");

  await visit.shows(".recurrence", /%j\.0\{1,\+,1\}.*trip count11/s);
  await visit.button("Start the analysis again").click();
  await visit.button("Next move").click();
  await visit.shows(".graph-caption", "%i.0 enters the loop as 1, and each iteration adds 1");
  await visit.lists(".recurrence code:last-child:not(:empty)", ["{1,+,1}"]);
  await visit.page.locator(".nest-list h3 .name").last().click();
  await visit.page.locator(".ir-list .name", { hasText: "%j.0" }).first().hover();
  await visit.shows(".ir-remark", "%j.0 = {1,+,1}<%for.cond1>");

  await choose("Analysis", "Dependences");
  await visit.shows(".access-pair", /distance \(1, 0\).*distance \(0, 1\).*independent/s);
  const arrows = visit.page.locator(".figure .graph-edge.graph-flow");
  assert.equal(await arrows.count(), 3 * 5 + 4 * 4);
  await visit.page.locator(".access-pair").first().click();
  await visit.shows(".working", "k₁′ - k₁ = -1");
  assert.equal(await arrows.count(), 3 * 5);
  assert.match((await visit.download("Save as SVG")).text, /graph-edge graph-flow/);

  await visit.page.locator(".access-pair.current").click();
  await lookAt("@multiply");
  await visit.shows(".access-pair", "output (=, =, <)");
  await visit.page.locator(".nest-axes").getByRole("button", { name: "%for.cond4" }).click();
  await visit.shows(".nest-space", "no dependence joins two of these");
  await choose("Loop", "· · %for.cond4");
  await visit.shows(".access-pair", "output (<)");
});

// The Vector view.

import { pageTest } from "./suite.ts";

pageTest("an attempt that the target reverts can be walked through and forced", async (visit) => {
  await visit.open("Vectorizing, where the target decides");
  await visit.showTab("Vector");
  await visit.button("Go to its next attempt").click();
  await visit.shows(".vector h3 .decision", "accept");
  await visit.shows(".targets tbody tr:first-child", /4 stores.*accept/s);

  await visit.page.locator(".targets").getByRole("button", { name: "SSE2" }).click();
  await visit.shows(".vector h3 .decision", "revert");
  await visit.press("ArrowDown", "ArrowDown");
  await visit.lists(".bundle:not(.ahead) .bundle-verdict", ["widen"]);
  await visit.shows(".line.added", "store <2 x i64>");
  await visit.page.locator(".line.removed.lane-1").waitFor();

  await visit.button("Force").click();
  await visit.shows(".vector h3 .decision", "accept");
  await visit.shows(".line.added, .line.new", "ashr <2 x i64>");
});

pageTest("the dependency that blocks a schedule is drawn", async (visit) => {
  await visit.open("Vectorizing, where the target decides");
  await visit.showTab("Vector");
  await visit.page.locator(".row", { hasText: "vectorize 2 stores" }).last().click();
  await visit.shows(".vector .cycle", "may alias");
});

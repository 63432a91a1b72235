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

pageTest(
  "under O3 a loop's widths are walked and forced, and its dependence drawn",
  async (visit) => {
    await visit.open("Loops at -O3");
    await visit.button("Go to its next attempt").click();
    await visit.shows(".vector h3", "try 2 lanes");
    await visit.shows(".attempts", /scalar.*2 lanes.*reverted.*8 lanes × \d.*kept/s);
    await visit.shows(".targets tbody tr:last-child", /8 lanes–accept.*accept/s);
    await visit.shows(".phase", /checked that.*%x.*Rounds of 2 .*or all if a check fails/s);

    await visit.press("ArrowDown", "ArrowDown", "ArrowDown");
    await visit.lists(".widened:not(.ahead) .treatment", ["consecutive"]);
    await visit.lists(".widened.current .lane", ["+0", "+4"]);
    await visit.shows(".widened.current .made", "load <2 x float>");

    await visit.page.locator("button.attempt", { hasText: "4 lanes" }).click();
    await visit.shows(".vector h3", "try 4 lanes");
    await visit.button("Force").click();
    await visit.shows(".attempt.kept", /^4 lanes\d/);

    await visit.page.getByPlaceholder("Filter steps").fill("missed loop-vectorize dependence");
    await visit.page.locator(".row", { hasText: "do not vectorize" }).first().click();
    await visit.shows(".hindrance", /forbids it.*load a\[i - 1\].*store a\[i\].*distance is 1/s);
  },
);

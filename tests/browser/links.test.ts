// Links, saved files, embedding, and the browser's Back and Forward.

import assert from "node:assert/strict";
import { deflateSync, inflateSync } from "node:zlib";
import { eventually, passwalk, type Visit } from "./harness.ts";
import { pageTest } from "./suite.ts";

const TWICE = "define i32 @twice(i32 %x) {\n  %y = mul i32 %x, 2\n  ret i32 %y\n}\n";

const SCREEN = [
  ".document-menu",
  ".chip",
  ".branches",
  ".branches [aria-current]",
  ".history-list .row-title",
  ".history-list [aria-current] .row-title",
  ".tab[aria-selected=true]",
  ".pair",
  ".count-steps",
  ".reason-text",
].join(", ");

async function linkOf(visit: Visit): Promise<string> {
  await visit.button("Share").click();
  const link = await visit.page.getByLabel("Link", { exact: true }).inputValue();
  await visit.button("Close").click();
  return link;
}

function linkToTwice(): string {
  return passwalk(
    ["share", "-", "-passes=instcombine", "--base", "https://example.org/"],
    TWICE,
  ).trim();
}

const fragmentOf = (link: string) => new URL(link).hash;

pageTest(
  "a link gives the same screen elsewhere, and replay the same IR",
  async (visit, afresh) => {
    // The two may scroll differently, so both windows are made to hold everything.
    const tall = { width: 1280, height: 1600 };
    await visit.page.setViewportSize(tall);
    await visit.press("ArrowRight");
    await visit.button("Veto").click();
    await visit.shows(".row[aria-current]", "vetoed");
    await visit.press("ArrowRight", "h");
    await visit.shows(".line.added", "phi");
    await visit.pickLine("%mul = mul");
    await visit.typeEdit("Retype", "%mul = mul nsw i32 %2, 16");
    await visit.shows(".line.new", "16");
    await visit.button("Add pass").click();
    await visit.page.getByRole("option", { name: /^instcombine/ }).click();
    await visit.press("h", "d", "ArrowLeft");
    await visit.shows(".row.step[aria-current]", "shift");
    await visit.shows(".pair", "shl nsw i32 %2, 4");
    assert.equal((await visit.texts(".branch")).length, 3);
    const link = await linkOf(visit);
    const ir = await visit.savedIr();

    const other = await afresh({ suffix: fragmentOf(link) });
    await other.page.setViewportSize(tall);
    await eventually(async () =>
      assert.deepEqual(await other.texts(SCREEN), await visit.texts(SCREEN)),
    );
    await other.lists(".toast", []);
    assert.equal(await other.savedIr(), ir);
    assert.equal(passwalk(["replay", "-"], link), ir);
  },
);

pageTest("a link keeps a view's place in an analysis of its own", async (visit, afresh) => {
  await visit.open("Two lists");
  await visit.showTab("Heap");
  await visit.button("Local").click();
  await visit.button("Start the analysis again").click();
  await visit.shows(".graph-stage", " 0 of");
  await visit.button("Next stage").click();
  await visit.shows(".graph-stage", " 1 of");
  const other = await afresh({ suffix: fragmentOf(await linkOf(visit)) });
  await other.lists(".graph-stage", await visit.texts(".graph-stage"));
});

pageTest("a link keeps the stage of the code and the outliner's list", async (visit, afresh) => {
  await visit.open("Outlining repeated machine code");
  await visit.showTab("Assembly");
  await visit.button("Selected").click();
  await visit.showTab("Outliner");
  await visit.button("Rejected").click();
  const other = await afresh({ suffix: fragmentOf(await linkOf(visit)) });
  await other.shows("[aria-pressed=true]", /Selected.*Rejected/s);
});

pageTest("a link from another copy opens when pasted, even into the editor", async (visit) => {
  await visit.pasteSource(linkToTwice());
  await visit.shows(".ir-list", "shl i32 %x, 1");
  await visit.page.reload();
  await visit.shows(".ir-list", "@twice");
});

pageTest("a damaged link says so, and leaves the draft alone", async (visit) => {
  await visit.drop("mine.ll", TWICE.replace("twice", "mine"));
  const address = visit.page.url();
  await visit.page.goto("about:blank");
  await visit.page.goto(address + fragmentOf(linkToTwice()).slice(0, -20));
  await visit.shows(".toast.error", "cut short or damaged");
  await visit.shows(".ir-list", "@mine");
});

pageTest("a link from a release that optimized differently says so", async (_, afresh) => {
  const data = Buffer.from(fragmentOf(linkToTwice()).slice("#pw1.".length), "base64url");
  const json = inflateSync(data)
    .toString()
    .replace(/"digest":"\w*"/, '"digest":"0"');
  const visit = await afresh({ suffix: `#pw1.${deflateSync(json).toString("base64url")}` });
  await visit.shows(".toast", "optimizes differently");
  await visit.shows(".line.new, .line.added", "shl");
});

pageTest("Back and Forward go between documents, and a changed link is a draft", async (visit) => {
  await visit.open("Euclid's algorithm");
  await visit.page.goto(visit.page.url() + fragmentOf(linkToTwice()));
  await visit.shows(".ir-list", "@twice");
  await visit.button("Remove instcombine").click();
  await visit.shows(".document-menu", "(edited)");
  assert.equal(fragmentOf(visit.page.url()), "");

  await visit.page.goBack();
  await visit.lists(".chip-name", ["instcombine"]);
  await visit.page.goBack();
  await visit.shows(".ir-list", "@gcd");
  await visit.page.goBack();
  await visit.shows(".ir-list", "@sum");
  await visit.page.goForward();
  await visit.shows(".ir-list", "@gcd");
});

pageTest("Share warns of a loopback address, and takes a public one", async (visit) => {
  await visit.button("Share").click();
  await visit.shows("dialog .banner", "only on this machine");
  await visit.page.getByLabel("Public address").fill("https://example.org/course/");
  await visit.lists("dialog .banner", []);
  await visit.button("Copy").first().click();
  await visit.button("Copied").waitFor();
  const copied = await visit.page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^https:\/\/example\.org\/course\/#pw1\./);
});

pageTest(
  "what is too long for mail is offered as a file that the page opens",
  async (visit, afresh) => {
    const noise = Array.from({ length: 2000 }, (_, i) => `; ${Math.sin(i)}\n`).join("");
    await visit.drop("long.ll", noise + TWICE);
    await visit.press("ArrowRight");
    await visit.shows(".count-steps", "step 1 of");
    await visit.button("Share").click();
    await visit.shows("dialog .banner", "may cut");
    const file = await visit.download("Save as a file");
    assert.equal(file.name, "long.ll.passwalk");

    const other = await afresh();
    await (await other.dropLater("long.ll.passwalk", file.text))();
    await other.shows(".line.new, .line.added", "shl");
  },
);

pageTest("an embedded page has only the chosen panes and the controls", async (visit) => {
  await visit.button("Share").click();
  await visit.page.getByRole("checkbox", { name: "graph" }).uncheck();
  await visit.page.getByRole("checkbox", { name: "history" }).check();
  const html = await visit.page.getByLabel("HTML to embed").inputValue();
  const lecture = new URL("/lecture.html", visit.page.url()).href;
  await visit.page.route(lecture, (route) =>
    route.fulfill({ contentType: "text/html", body: html }),
  );
  await visit.page.goto(lecture);

  const frame = visit.page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Next step" }).click();
  await frame.locator(".line.removed").first().waitFor();
  assert(await frame.locator(".history-pane").isVisible());
  assert.equal(await frame.locator(".header, .right-pane").count(), 0);
  const full = await frame.getByRole("link", { name: "Open in Passwalk" }).getAttribute("href");
  assert.match(full ?? "", /passwalk\/#pw1\./);
});

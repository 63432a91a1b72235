// Serves the built page, opens it in Chromium, and does with it what a user does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";

const TARGET = process.env.CARGO_TARGET_DIR ?? "target";
export const SITE = process.env.PASSWALK_SITE ?? "target/site-dev";
export const COMMAND = resolve(TARGET, "debug", "passwalk");
const PATIENCE_MS = Number(process.env.PASSWALK_PATIENCE_MS ?? 30_000);

/** The site is served from a folder, as a course's web space would. */
const FOLDER = "/course/passwalk/";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The tests run in Chromium, unless FIREFOX names a Firefox. */
export const FIREFOX = process.env.FIREFOX;

/** After this script no pause in typing ends, so what follows comes "at once" on any machine. */
export const HOLD_PAUSES = `{
  const set = setTimeout;
  setTimeout = (act, delay) => set(act, delay === 400 ? 1e9 : delay);
}`;

export async function launch(): Promise<Browser> {
  if (FIREFOX === undefined) {
    // The whole Chromium builds a window for each visit, which doubles the cost of one.
    const name = process.env.CHROMIUM ?? "chromium-headless-shell";
    return chromium.launch({ executablePath: findProgram(name) });
  }
  // Newer releases of Playwright send a command that Firefox ESR lacks. The channel drives an
  // ordinary Firefox, through WebDriver BiDi.
  const { firefox } = await import("playwright-for-firefox");
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram(FIREFOX),
    firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
  });
  return browser as unknown as Browser;
}

function findProgram(name: string): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders.map((folder) => resolve(folder, name)).find(existsSync);
  assert(found, `${name} is not on PATH. Install it, or name a browser in CHROMIUM.`);
  return found;
}

async function serve(site: string): Promise<Server> {
  assert(existsSync(join(site, "index.html")), `${site} has not been built. Run ./x test browser.`);
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    const name = path.slice(FOLDER.length) || "index.html";
    const body = await readFile(join(site, name)).catch(() => undefined);
    if (body === undefined || !path.startsWith(FOLDER)) {
      response.writeHead(404).end();
    } else {
      response.writeHead(200, { "content-type": MEDIA_TYPES[extname(name)] ?? "" }).end(body);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

export interface VisitOptions extends BrowserContextOptions {
  /** A script that each worker runs before its own, to make it slow or faulty. */
  workerPrelude?: string;
  /** What follows the page's address: a query, a fragment, or both. */
  suffix?: string;
}

/** A browser, and a server for the page. */
export class Site {
  private constructor(
    private readonly server: Server,
    private readonly browser: Browser,
  ) {}

  static async start(folder = SITE): Promise<Site> {
    const browser = await launch();
    try {
      return new Site(await serve(folder), browser);
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  /** A first visit, with nothing stored. */
  async visit({ workerPrelude, suffix = "", ...options }: VisitOptions = {}): Promise<Visit> {
    const origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    const context = await this.browser.newContext({
      viewport: { width: 1280, height: 720 },
      permissions: FIREFOX ? [] : ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    if (workerPrelude !== undefined) {
      await context.route("**/*worker.js", async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: `${workerPrelude};\n${await response.text()}` });
      });
    }
    const visit = new Visit(await context.newPage(), origin);
    await visit.page.goto(origin + FOLDER + suffix);
    await visit.settled();
    return visit;
  }

  async stop(): Promise<void> {
    await this.browser.close();
    this.server.close();
  }
}

/** One open page. */
export class Visit {
  constructor(
    readonly page: Page,
    private readonly origin: string,
    /** Uncaught errors, and requests to other origins. */
    readonly faults: string[] = [],
  ) {
    page.on("pageerror", (error) => {
      // Firefox reports a download that it has refused as an error of the page's.
      if (
        !/^(Cross-Origin Request Blocked|Loading module from)/.test(error.stack ?? error.message)
      ) {
        this.faults.push(error.stack ?? error.message);
      }
    });
    page.on("request", (request) => {
      const address = new URL(request.url());
      if (address.protocol !== "data:" && address.origin !== origin) {
        this.faults.push(`a request to ${address}`);
      }
    });
  }

  /** Opens the page again in the same browser. `prelude` is a script that runs before its own. */
  async secondTab(prelude = ""): Promise<Visit> {
    const tab = new Visit(await this.page.context().newPage(), this.origin, this.faults);
    await tab.page.addInitScript(prelude);
    await tab.page.goto(this.origin + FOLDER);
    await tab.settled();
    return tab;
  }

  /** An empty page of the same origin, which shares the storage. */
  async blankTab(): Promise<Page> {
    const page = await this.page.context().newPage();
    await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(`${this.origin}/blank`);
    return page;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }

  async holdPauses(): Promise<void> {
    await this.page.evaluate(HOLD_PAUSES);
  }

  /** Waits until the pipeline has run. */
  async settled(timeout = PATIENCE_MS): Promise<void> {
    await this.page.locator('.controls[aria-busy="false"]').waitFor({ timeout });
  }

  /** Waits until nothing glides or fades any more. */
  async atRest(): Promise<void> {
    await this.page.evaluate(async () => {
      await Promise.allSettled(document.getAnimations().map((it) => it.finished));
    });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Opens a view by its tab, or else from the last menu of views. */
  async showTab(name: string): Promise<void> {
    const tab = this.page.getByRole("tab", { name, exact: true }).first();
    await this.page.locator(".views-menu").first().waitFor();
    await ((await tab.isVisible()) ? tab.click() : this.pickView(name));
  }

  /** Opens a view from the menu of a pane. */
  async pickView(name: string, pane = ".frame"): Promise<void> {
    await this.page.locator(`${pane} .views-menu > button`).last().click();
    await this.page.locator(".choice-title").getByText(name, { exact: true }).click();
  }

  /** The titles of all the views. */
  async views(): Promise<string[]> {
    await this.page.locator(".views-menu > button").last().click();
    await this.page.locator(".choice-title").first().waitFor();
    const titles = await this.texts(".choice-title");
    await this.press("Escape");
    return titles;
  }

  /** The fragment of a link to this moment. */
  async fragment(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.button("Close").click();
    return new URL(link).hash;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** Takes the first match in the menu of passes. */
  async choosePass(words: string): Promise<void> {
    await this.page.locator(".pass-menu > button").click();
    await this.page.getByPlaceholder("Find a pass").fill(words);
    await this.press("Enter");
  }

  async openMenu(): Promise<void> {
    await this.page.locator(".document-menu > button").click();
  }

  /** Opens an example or a draft from the menu. */
  async open(title: string): Promise<void> {
    await this.openMenu();
    await this.page.locator(".choice-title").getByText(title, { exact: true }).click();
    await this.settled();
  }

  /** Waits until the menu lists exactly these drafts, in any order. */
  async hasDrafts(...titles: string[]): Promise<void> {
    await this.openMenu();
    const listed = () => this.texts(".choice:has(.icon-button) .choice-title");
    await eventually(async () => assert.deepEqual((await listed()).sort(), titles.sort()));
    await this.press("Escape");
  }

  /** Types at the end of the source, and stays in the editor. */
  async typeSource(text: string): Promise<void> {
    await this.showTab("Source");
    await this.page.locator(".cm-content").press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  /** Vetoes the first step. */
  async vetoFirstStep(): Promise<void> {
    await this.button("To the input").click();
    await this.button("Next step").click();
    await this.shows(".count-steps", "step 1 of");
    await this.button("Veto").click();
    await this.shows(".row[aria-current]", "vetoed");
  }

  /** Two clicks at one spot, with the time between them for the page to change. */
  async doubleClick(target: Locator, between: () => Promise<unknown>): Promise<void> {
    await target.click({ trial: true });
    const box = await target.boundingBox();
    await target.click();
    await between();
    if (FIREFOX && box) {
      // Its driver counts clicks by their timing alone.
      return this.page.evaluate(({ x, y, width, height }) => {
        for (const type of ["mousedown", "mouseup", "click"]) {
          const event = new MouseEvent(type, { detail: 2, bubbles: true, cancelable: true });
          document.elementFromPoint(x + width / 2, y + height / 2)?.dispatchEvent(event);
        }
      }, box);
    }
    await this.page.mouse.down({ clickCount: 2 });
    await this.page.mouse.up({ clickCount: 2 });
  }

  /** Opens files as one draft, with the folder button. */
  async chooseFiles(files: Record<string, string>): Promise<void> {
    const chosen = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(text),
    }));
    await this.page.locator(".header input[type=file]").setInputFiles(chosen);
    await this.shows(".document-menu", Object.keys(files).join(", "));
    await this.settled();
  }

  /** Waits until the field with this label holds the text. */
  async holds(label: string, text: string): Promise<void> {
    const field = this.page.getByLabel(label, { exact: true });
    await eventually(async () => assert.equal(await field.inputValue(), text));
  }

  /** Pastes over all the text in the editor, and leaves it. */
  async pasteSource(text: string): Promise<void> {
    await this.showTab("Source");
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.locator(".cm-content").focus();
    await this.press("ControlOrMeta+a", "ControlOrMeta+v", "Escape");
    await this.settled();
  }

  async drop(name: string, text: string): Promise<void> {
    await this.dropLater(name, text).then((drop) => drop());
    await this.shows(".document-menu", name);
    await this.settled();
  }

  /** Makes the file now, and drops it when the result is called. */
  async dropLater(name: string, text: string, target = ".panes"): Promise<() => Promise<void>> {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, text }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      { name, text },
    );
    return () => this.page.dispatchEvent(target, "drop", { dataTransfer });
  }

  /** After a scroll the list reuses an element for another line. So this first sees that the pointer is on the name. */
  async clickInIr(name: string): Promise<void> {
    await eventually(async () => {
      await this.page.locator(".ir-list .name", { hasText: name }).first().hover();
      assert.deepEqual(await this.texts(".ir-list .name:hover"), [name]);
    });
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** The module at the cursor, as the Save button gives it. */
  async savedIr(): Promise<string> {
    await this.showTab("IR");
    return (await this.download("Save the IR at this step")).text;
  }

  /** The file that a button saves. */
  async download(button: string): Promise<{ name: string; bytes: Buffer; text: string }> {
    const click = () => this.button(button).click();
    const [name, bytes] = await (FIREFOX ? offeredFile : savedFile)(this.page, click);
    return { name, bytes, text: bytes.toString() };
  }

  /** Clicks a line of the IR, beside its text. */
  async pickLine(text: string): Promise<void> {
    const line = this.page.locator(".line.pickable", { hasText: text }).first();
    await line.click({ position: { x: 10, y: 10 } });
  }

  /** Makes a hand edit that takes text, on the line that is picked. */
  async typeEdit(kind: string, text: string): Promise<void> {
    await this.button(kind).click();
    await this.page.getByLabel("Text of the edit").fill(text);
    await this.button("Apply").click();
  }

  texts(selector: string): Promise<string[]> {
    return this.page.locator(selector).allTextContents();
  }

  /** Waits until what the selector finds holds this text. */
  async shows(selector: string, expected: string | RegExp): Promise<void> {
    await eventually(async () => {
      const text = (await this.texts(selector)).join("\n");
      const holds = typeof expected === "string" ? text.includes(expected) : expected.test(text);
      assert(holds, `${selector} should show ${expected}, but shows: ${text}`);
    });
  }

  /** Waits until the selector finds exactly these texts. */
  async lists(selector: string, expected: string[]): Promise<void> {
    await eventually(async () => assert.deepEqual(await this.texts(selector), expected));
  }
}

async function savedFile(page: Page, click: () => Promise<void>): Promise<[string, Buffer]> {
  const [file] = await Promise.all([page.waitForEvent("download"), click()]);
  return [file.suggestedFilename(), await readFile(await file.path())];
}

/** Firefox's driver reports no download, from any page. So this follows the link that would start one. */
async function offeredFile(page: Page, click: () => Promise<void>): Promise<[string, Buffer]> {
  const offer = await page.evaluateHandle(() => ({
    link: new Promise<HTMLAnchorElement>((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this);
      };
    }),
  }));
  await click();
  const { name, base64 } = await offer.evaluate(async ({ link }) => {
    const { download, href } = await link;
    const bytes = new Uint8Array(await (await fetch(href)).arrayBuffer());
    const letters = Array.from(bytes, (byte) => String.fromCharCode(byte));
    return { name: download, base64: btoa(letters.join("")) };
  });
  return [name, Buffer.from(base64, "base64")];
}

/** Repeats a check until it holds, since the worker answers in its own time. */
export async function eventually(check: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(25);
    }
  }
}

function run(command: string, args: string[], input: string): string {
  return execFileSync(command, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
}

/** The IR of a plain `clang -O0`, unless the flags say otherwise. */
export function clang(source: string, ...flags: string[]): string {
  return run("clang-19", ["-O0", "-S", "-emit-llvm", ...flags, "-x", "c", "-", "-o", "-"], source);
}

/** What the native command prints. */
export function passwalk(args: string[], input: string): string {
  return run(COMMAND, args, input);
}

export function passwalkOpt(ir: string, passes: string[]): string {
  return passwalk(["opt", "-S", `-passes=${passes.join(",")}`], ir);
}

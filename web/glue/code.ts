// Downloads the page's code and the first worker's, and when they are needed the whole worker's and
// Python's. A worker's code is kept, so that one that dies can be replaced when the network has gone.

import { XzReadableStream } from "xz-decompress";

/** Whether bundle.ts has packed the WebAssembly files with xz. */
declare const IS_PACKED: boolean;

/** This script's address. The rest of its release is in the same folder. */
const RELEASE = (document.currentScript as HTMLScriptElement).src;

async function download(name: string, type: string, isPacked: boolean): Promise<Blob> {
  const { ok, status, body } = await fetch(new URL(isPacked ? `${name}.xz` : name, RELEASE));
  if (!ok || body === null) {
    throw new Error(`${name}: ${status}`);
  }
  const content = await new Response(isPacked ? new XzReadableStream(body) : body).blob();
  // The type is ours to give, since not every host knows WebAssembly's.
  return new Blob([content], { type });
}

async function prepareWorkerScript(name: string): Promise<string> {
  const files = await Promise.all([
    download(`${name}.js`, "text/javascript", false),
    download(`${name}_bg.wasm`, "application/wasm", IS_PACKED),
  ]);
  const [bindings, code] = files.map((file) => URL.createObjectURL(file));
  const script = `importScripts("${bindings}");
    wasm_bindgen({ module_or_path: "${code}" }).catch(reportError);`;
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

// Both downloads begin at once. A failure is for whoever needs the file to report.
const pageCode = download("page_bg.wasm", "application/wasm", IS_PACKED);
let workerScript = prepareWorkerScript("worker");
Promise.allSettled([pageCode, workerScript]);

/** The module that wasm-bindgen wrote. */
interface Bindings {
  default: (code: object) => Promise<unknown>;
}

/** Trunk.toml has the script that calls this. */
export async function startPage(bindings: Promise<Bindings>): Promise<void> {
  try {
    const { default: start } = await bindings;
    await start({ module_or_path: new Response(await pageCode) });
  } catch (error) {
    document.querySelector(".loading")?.replaceChildren(...explain(error));
    console.error(error);
  }
}

function explain(error: unknown): (string | Node)[] {
  // A sandboxed frame has no origin, so most hosts refuse it the page's own files.
  if (window.origin !== "null" || window.parent === window) {
    return [`Passwalk could not be loaded. Try reloading the page. (${error})`];
  }
  const link = document.createElement("a");
  link.href = location.pathname + location.hash;
  link.target = "_blank";
  link.textContent = "Open it in a tab of its own";
  return [
    "Passwalk cannot load in this sandboxed frame. ",
    link,
    ", or add allow-same-origin to the frame's sandbox attribute.",
  ];
}

export async function startWorker(): Promise<Worker> {
  return new Worker(await workerScript);
}

/** For `web/src/worker/python.rs`. The script defines `startPython(module)`. */
interface Python {
  script?: string;
  module?: WebAssembly.Module;
}

async function preparePython(): Promise<Python> {
  const [bindings, code] = await Promise.all([
    download("python.js", "text/javascript", false),
    download("python_bg.wasm", "application/wasm", IS_PACKED),
  ]);
  // The bindings hold one instance, so each instance needs its own run of them.
  const script = [
    "function startPython(module) {",
    bindings,
    "; wasm_bindgen.initSync({ module }); return wasm_bindgen; }",
  ];
  return {
    script: URL.createObjectURL(new Blob(script, { type: "text/javascript" })),
    module: await WebAssembly.compile(await code.arrayBuffer()),
  };
}

/** Downloads once. It gives nothing if that fails, and the next call tries again. */
function onDemand<T>(prepare: () => Promise<T>): () => Promise<T | undefined> {
  let prepared: Promise<T | undefined> | undefined;
  return () => {
    prepared ??= prepare().catch(() => {
      prepared = undefined;
      return undefined;
    });
    return prepared;
  };
}

const python = onDemand(preparePython);

export async function downloadPython(): Promise<Python> {
  return (await python()) ?? {};
}

/** Every worker that is started after this has given `true` is a whole one. */
export const downloadWholeWorker = onDemand(async () => {
  workerScript = Promise.resolve(await prepareWorkerScript("whole_worker"));
  return true;
});

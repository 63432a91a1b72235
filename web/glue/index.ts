// What the page's Rust calls, as `passwalkGlue`.

export { downloadPython, downloadWholeWorker, startPage, startWorker } from "./code.ts";
export { Editor } from "./editor.ts";
export { setScriptApi } from "./python.ts";
export * from "./records.ts";

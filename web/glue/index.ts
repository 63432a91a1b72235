// What the page's Rust calls, as `passwalkGlue`.

export { startPage, startWorker } from "./code.ts";
export { Editor } from "./editor.ts";
export * from "./records.ts";

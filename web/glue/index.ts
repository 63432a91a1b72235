// What the page's Rust calls, as `passwalkGlue`.

export { startPage, startWorker } from "./code.ts";
export { deleteDraft, listDrafts, loadDraftFiles, storeDraft } from "./drafts.ts";
export { Editor } from "./editor.ts";

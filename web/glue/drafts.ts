// The records of drafts in IndexedDB, which unlike local storage has room for megabytes.

import { createStore, delMany, get, promisifyRequest } from "idb-keyval";

const store = createStore("passwalk", "drafts");

const draftKey = (id: string) => `draft/${id}`;
const filesKey = (id: string) => `files/${id}`;

export async function listDrafts(): Promise<unknown[]> {
  const everyDraft = IDBKeyRange.bound(draftKey(""), draftKey("\uffff"));
  return store("readonly", (records) => promisifyRequest(records.getAll(everyDraft)));
}

export async function loadDraftFiles(id: string): Promise<unknown> {
  return get(filesKey(id), store);
}

/** Writes both records or neither. With `files` null, the stored files stay. */
export async function storeDraft(id: string, draft: unknown, files: unknown): Promise<void> {
  return store("readwrite", (records) => {
    records.put(draft, draftKey(id));
    if (files !== null) {
      records.put(files, filesKey(id));
    }
    // A page that is closing would not live to commit by itself.
    records.transaction.commit();
    return promisifyRequest(records.transaction);
  });
}

export async function deleteDraft(id: string): Promise<void> {
  return delMany([draftKey(id), filesKey(id)], store);
}

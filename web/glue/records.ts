// Records in IndexedDB, which unlike local storage has room for megabytes, and word of changes to
// them between tabs. What the records mean is in web/src/drafts.

import { createStore, get, promisifyRequest } from "idb-keyval";

/** Records to put and keys to delete. All of it happens, or none. */
interface Batch {
  puts: [key: string, record: unknown][];
  deletions: string[];
}

const connect = () => createStore("passwalk", "drafts");
let connection = connect();
const otherTabs = new BroadcastChannel("passwalk.drafts");
let onChange = () => {};

async function transact<T>(
  mode: IDBTransactionMode,
  act: (records: IDBObjectStore) => T | PromiseLike<T>,
): Promise<T> {
  return connection(mode, (records) => {
    const { db } = records.transaction;
    // Whoever upgrades or deletes the database waits until every tab has let go of it.
    db.onversionchange = () => {
      db.close();
      connection = connect();
      onChange();
    };
    return act(records);
  });
}

/** Takes the transaction to its end. If `act` fails, nothing is written. */
async function write(act: (records: IDBObjectStore) => void | Promise<void>): Promise<void> {
  await transact("readwrite", async (records) => {
    const { transaction } = records;
    const ending = new Promise((resolve) => {
      transaction.oncomplete = transaction.onabort = ({ type }) => resolve(type);
    });
    await act(records);
    if ((await ending) === "abort") {
      throw transaction.error ?? new Error("the write was cancelled");
    }
  });
}

function apply(records: IDBObjectStore, { puts, deletions }: Batch): void {
  try {
    for (const [key, record] of puts) {
      records.put(record, key);
    }
    for (const key of deletions) {
      records.delete(key);
    }
  } catch (error) {
    records.transaction.abort();
    throw error;
  }
  // A page that is closing would not live to commit by itself.
  records.transaction.commit();
}

function under(records: IDBObjectStore, prefix: string): Promise<unknown[]> {
  return promisifyRequest(records.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
}

export function readRecord(key: string): Promise<unknown> {
  return get(key, transact);
}

export function listRecords(prefix: string): Promise<unknown[]> {
  return transact("readonly", (records) => under(records, prefix));
}

/** Waits for no answer of the database, so a page that is closing can do it. */
export function writeRecords(batch: Batch): Promise<void> {
  return write((records) => apply(records, batch));
}

/** Reads the records under each prefix and writes what `decide` makes of them, in one transaction. */
export function reviseRecords(
  prefixes: string[],
  decide: (found: unknown[][]) => Batch,
): Promise<void> {
  return write(async (records) => {
    const found = await Promise.all(prefixes.map((prefix) => under(records, prefix)));
    apply(records, decide(found));
  });
}

export function tellOtherTabs(): void {
  otherTabs.postMessage(null);
}

/** The listener is called when the records may have been changed from elsewhere. */
export function watchRecords(listener: () => void): void {
  onChange = listener;
  otherTabs.onmessage = () => listener();
}

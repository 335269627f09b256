// The user's work, kept in the browser's IndexedDB so that it outlasts a reload and a restart of the server. If the
// browser fails, the user is told, and the page goes on without what was asked for.
import { showError } from "../dialogs.js";
import { messageOf } from "../words.js";

/** @type {(keyof Kept)[]} */
const STORES = ["games", "reviews", "files", "training", "puzzles"];

const otherTabs = new BroadcastChannel("antibase");

/** @type {Promise<IDBDatabase> | null} */
let database = null;

function openDatabase() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("antibase", 1);
    opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name, { keyPath: "id" }));
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * @template T
 * @param {keyof Kept} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => {result: T}} work
 * @returns {Promise<T | undefined>}
 */
async function transact(name, mode, work) {
  try {
    const transaction = (await (database ??= openDatabase())).transaction(name, mode);
    const outcome = work(transaction.objectStore(name));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("it gave up"));
    });
    if (mode === "readwrite") otherTabs.postMessage(name);
    return outcome.result;
  } catch (error) {
    database = null;
    showError(`The browser could not keep your work: ${messageOf(error)}`);
    return undefined;
  }
}

/** @type {<K extends keyof Kept>(name: K, id: string) => Promise<Kept[K] | undefined>} */
export const readKept = (name, id) => transact(name, "readonly", (store) => store.get(id));

/**
 * The most recently used comes first.
 * @type {<K extends keyof Kept>(name: K) => Promise<Kept[K][]>}
 */
export async function allKept(name) {
  const all = (await transact(name, "readonly", (store) => store.getAll())) ?? [];
  return all.sort((a, b) => b.used - a.used);
}

/**
 * Replaces a record with what `change` makes of it, in one step, so that no other tab's change is lost. Returns the new
 * record, or nothing if it could not be kept.
 * @type {<K extends keyof Kept>(name: K, id: string, change: (old?: Kept[K]) => Omit<Kept[K], "id" | "used">) => Promise<Kept[K] | undefined>}
 */
export const keep = (name, id, change) =>
  transact(name, "readwrite", (store) => {
    const outcome = { result: /** @type {any} */ (undefined) };
    const reading = store.get(id);
    reading.onsuccess = () => store.put((outcome.result = { ...change(reading.result), id, used: Date.now() }));
    return outcome;
  });

/** @type {(name: keyof Kept, id: string) => Promise<unknown>} */
export const forget = (name, id) => transact(name, "readwrite", (store) => store.delete(id));

/** @type {(name: keyof Kept, listener: () => unknown) => void} */
export const onChangeInOtherTab = (name, listener) =>
  otherTabs.addEventListener("message", ({ data }) => data === name && listener());

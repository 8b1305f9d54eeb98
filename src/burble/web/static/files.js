// The files that the state refers to. The state holds only `{ id, names }`; the bytes are here, and in IndexedDB.

import { Problem } from "./api.js";
import { onDraw, state, whenChanged } from "./state.js";

const STORE = "files";
const ROLL_CALL_MS = 1000;
const copies = new Map(); // id -> a promise of the files
const originals = new Map(); // id -> the files on disk
const unsaved = new Set();
const otherTabs = new BroadcastChannel("burble.files");
const inOtherTabs = new Set();
let database = null;

const idsToSave = () => [state.source.files, state.tunes].filter(Boolean).map(({ id }) => id);

/** The bytes are copied, since a file on disk may change or go, and the browser then refuses to read it. */
export function fileSet(files) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  originals.set(id, files);
  unsaved.add(id);
  return { id, names: files.map(({ name }) => name), size: files.reduce((sum, { size }) => sum + size, 0) };
}

export function filesOf({ id, names }) {
  if (!copies.has(id)) copies.set(id, originals.has(id) ? Promise.all(originals.get(id).map(copyOf)) : load(id, names));
  return copies.get(id);
}

async function copyOf(file) {
  try {
    return new File([await new Response(file.stream()).blob()], file.name);
  } catch {
    throw new Problem({ detail: `${file.name} could not be opened. If it is a folder, zip it first. If not, choose it again.` });
  }
}

async function load(id, names) {
  const files = await inDatabase("readonly", (store) => store.get(id)).catch(() => null);
  if (!files) throw new Problem({ detail: `This browser no longer has ${names.join(", ")}. Choose it again.` });
  return files;
}

/** The name of a file that is no longer on disk as it was when it was chosen, where the browser can tell. */
export async function changedOnDisk({ id }) {
  for (const file of originals.get(id) ?? []) {
    if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) return file.name;
  }
  return null;
}

export const areFilesSaved = () => !idsToSave().some((id) => unsaved.has(id));
export const deleteFiles = () => inDatabase("readwrite", (store) => store.clear()).catch(() => {});

async function inDatabase(mode, action) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("burble");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(STORE, mode);
  const request = action(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

async function save(set) {
  if (!unsaved.has(set?.id)) return;
  const files = await filesOf(set);
  await inDatabase("readwrite", (store) => store.put(files, set.id));
  unsaved.delete(set.id);
}

/** Delete the saved files that no open tab is using, and that a new tab would not start with. */
async function prune() {
  const ids = await inDatabase("readonly", (store) => store.getAllKeys());
  inOtherTabs.clear();
  otherTabs.postMessage(null);
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  const latest = Object.values(localStorage).join();
  for (const id of ids) {
    if (!inOtherTabs.has(id) && !idsToSave().includes(id) && !latest.includes(id)) await inDatabase("readwrite", (store) => store.delete(id));
  }
}

otherTabs.onmessage = ({ data }) => (data ? data.forEach((id) => inOtherTabs.add(id)) : otherTabs.postMessage(idsToSave()));

// What cannot be saved stays in `unsaved`, and the browser warns before the page is left.
const saveSource = whenChanged((set) => save(set).catch(() => {}));
const saveTunes = whenChanged((set) => save(set).catch(() => {}));
const pruneAfter = whenChanged(() => prune().catch(() => {}));

onDraw(() => {
  saveSource(state.source.files);
  saveTunes(state.tunes);
  pruneAfter(state.source.files, state.tunes);
  const inUse = [...idsToSave(), state.offer?.files.id, state.nameFiles?.id];
  for (const map of [copies, originals]) for (const id of map.keys()) if (!inUse.includes(id)) map.delete(id);
});

// Save the state in the browser, and nowhere else.
//
// Each browser tab has its own copy in sessionStorage, so that two do not overwrite each other's work.
// localStorage has the latest, which a new tab starts from.

import { areFilesSaved, deleteFiles } from "./files.js";
import { onDraw, state, update } from "./state.js";

const PREFIX = "burble.1."; // the number goes up when the state changes shape
const OF_EACH_TAB = ["tab", "options", "source", "pasted", "draft", "message", "chats", "nameList", "nameOrigin", "namesFromSource", "tunes"];
const OF_ALL_TABS = ["kept", "theme"];
const saved = {};
const unsaved = new Set();
const clearings = new BroadcastChannel("burble.clear");
let isCleared = false;

const storesOf = (name) => (OF_ALL_TABS.includes(name) ? ["localStorage"] : ["sessionStorage", "localStorage"]);

/** Even naming a store throws if the browser is set to keep nothing. */
function tryStore(store, action) {
  try {
    return action(window[store]);
  } catch {
    return null;
  }
}

function save(name) {
  saved[name] = state[name];
  const text = JSON.stringify(state[name]);
  const written = storesOf(name).filter((store) => {
    tryStore(store, (it) => it.removeItem(PREFIX + name)); // if the new value does not fit, the old one is untrue
    return tryStore(store, (it) => it.setItem(PREFIX + name, text) ?? true);
  });
  if (written.length) unsaved.delete(name);
  else unsaved.add(name);
}

export function restore() {
  for (const name of [...OF_EACH_TAB, ...OF_ALL_TABS]) {
    const values = storesOf(name).map((store) => tryStore(store, (it) => JSON.parse(it.getItem(PREFIX + name))));
    const isInTab = tryStore("sessionStorage", (it) => it.getItem(PREFIX + name) !== null);
    state[name] = (isInTab ? values[0] : values.at(-1)) ?? state[name];
    // A reload must not put this tab's work over the latest.
    if (isInTab || OF_ALL_TABS.includes(name)) saved[name] = state[name];
  }
}

export async function clearWork() {
  isCleared = true;
  clearings.postMessage(null);
  await deleteFiles();
  startAfresh();
}

function startAfresh() {
  isCleared = true;
  for (const name of [...OF_EACH_TAB, "kept"]) {
    for (const store of storesOf(name)) tryStore(store, (it) => it.removeItem(PREFIX + name));
  }
  history.replaceState(null, "", location.pathname);
  location.reload();
}

clearings.onmessage = startAfresh;

onDraw(() => {
  if (isCleared) return;
  for (const name of [...OF_EACH_TAB, ...OF_ALL_TABS]) if (saved[name] !== state[name]) save(name);
});

addEventListener("storage", ({ key, newValue }) => {
  const name = OF_ALL_TABS.find((each) => PREFIX + each === key);
  if (name && newValue) update({ [name]: (saved[name] = JSON.parse(newValue)) });
});

addEventListener("beforeunload", (event) => {
  if (!isCleared && (unsaved.size || !areFilesSaved())) event.preventDefault();
});

// The address holds the open tab and its options: #sentences?seed=7&max_words=12. No server sees that part.

import { $$ } from "./dom.js";
import { accepted } from "./fields.js";
import { onDraw, state, update } from "./state.js";

/** What the address says of the state. */
export function readAddress() {
  const [, tab, query] = location.hash.match(/^#([^?]*)\??(.*)/) ?? [];
  const panel = $$("[role=tabpanel]").find(({ id }) => id === tab);
  if (!panel) return {};
  if (!query) return { tab };
  return { tab, options: { ...state.options, [tab]: accepted(panel, new URLSearchParams(query)) } };
}

onDraw(() => {
  const query = String(new URLSearchParams(Object.entries(state.options[state.tab] ?? {}).sort()));
  const hash = `#${state.tab}${query && "?"}${query}`;
  try {
    if (location.hash !== hash) history.replaceState(null, "", hash);
  } catch {
    // Browsers allow only so many changes in a few seconds. The next drawing tries again.
  }
});

// A step back from the dialog comes late, and its address may lack what has been typed meanwhile.
addEventListener("popstate", () => update(state.hasDialogStep ? { explored: null, hasDialogStep: false } : readAddress()));

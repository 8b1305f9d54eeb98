// The page's one state. A control only ever calls `update`, and every view is then drawn from the state again.

export const state = {
  // In the address, and saved
  tab: "sentences",
  options: {}, // for each tab, what has been typed or chosen, with its seed: { sentences: { seed: "7", start: "My" } }

  // Saved in the browser
  source: { files: null, reading: {}, author: "", speakers: [] }, // no files means the server's own text
  pasted: "",
  draft: "",
  message: "", // not yet sent
  chats: {}, // for each source, its turns
  nameList: null, // null is the sample list
  nameOrigin: null, // { paths, known }, while the list is just as it was found in those files
  namesFromSource: null, // null until the visitor chooses
  tunes: null, // null is the sample tunes
  kept: [],
  theme: null,

  // For this visit only
  server: null, // { about, model }
  offer: null, // files that will become the source, if they can be learned
  nameFiles: null, // files that will fill the list of names
  progress: null,
  caret: null, // in the draft; null is its end
  explored: null, // the word in the dialog
  hasDialogStep: false, // in the browser's history, so that Back closes the dialog
  isWhoseOpen: false,
  isSourceOpen: false, // on a narrow screen

  // Until the next update
  isTyping: false, // so requests wait for a pause
  failure: null, // { part, problem }, of something done once, such as a download
};

const views = [];
let isDrawing = false;
let isStale = false;

export function update(changes = {}) {
  Object.assign(state, { isTyping: false, failure: null }, changes);
  draw();
}

/** `view` is called after every change, so it should touch the page only where that differs from the state. */
export function onDraw(view) {
  views.push(view);
}

export function draw() {
  isStale = true;
  if (isDrawing || !state.server) return; // a view that moves the focus can cause an update
  isDrawing = true;
  try {
    while (isStale) {
      isStale = false;
      for (const view of views) view();
    }
  } finally {
    isDrawing = false;
  }
}

/** Wraps a function so that it runs only when its arguments are not those of the last call. */
export function whenChanged(action) {
  let last = null;
  return (...values) => {
    if (last?.every((value, at) => value === values[at])) return;
    last = values;
    action(...values);
  };
}

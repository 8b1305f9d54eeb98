// A writing box that suggests next words, as a phone's keyboard does. The server says how each changes the text.

import { sourceArguments } from "./command.js";
import { $, copies, make, wordButton } from "./dom.js";
import { bindText } from "./fields.js";
import { Panel } from "./panel.js";
import { ask } from "./source.js";
import { state, update } from "./state.js";

const CONTEXT = 200; // characters, on each side of the caret
const box = $("#draft");
let lastPick = null; // the draft and caret that it left, and the marks that may take the place of its space

const caret = () => state.caret ?? state.draft.length;

function around() {
  const [text, after] = [state.draft.slice(0, caret()).slice(-CONTEXT), state.draft.slice(caret(), caret() + CONTEXT)];
  return { text: text.toWellFormed(), after: after.toWellFormed() };
}

async function suggest(given, signal) {
  const answer = await ask("suggest", given, signal);
  return { ...answer, command: { name: "suggest", options: {}, source: sourceArguments(), text: given.text } };
}

/** Only execCommand makes an edit that Undo can take back. */
function replace(start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function take({ removes, removes_after, inserts }, marks, { detail, currentTarget }) {
  replace(caret() - removes.length, caret() + removes_after.length, inserts);
  lastPick = inserts.endsWith(" ") ? { draft: state.draft, caret: caret(), marks } : null;
  if (!detail) currentTarget.focus(); // from the keyboard, staying put lets one key take word after word
}

/** After "an", "anchor" can be both the next word and the rest of this one. A completion underlines what it replaces. */
function buttonFor(suggestion, marks) {
  const button = wordButton(suggestion, (event) => take(suggestion, marks, event));
  const { text, completes, removes } = suggestion;
  if (completes) {
    button.title = `In place of “${removes}”`;
    $("bdi", button).replaceChildren(make("u", {}, text.slice(0, removes.length)), text.slice(removes.length));
  }
  return button;
}

function followCaret() {
  if (box.selectionEnd !== caret() && box.value === state.draft) update({ caret: box.selectionEnd });
}

new Panel("write", {
  request: around,
  fetch: suggest,
  show: ({ suggestions, closing_marks }) => suggestions.map((suggestion) => buttonFor(suggestion, closing_marks)),
});

bindText(box, "draft", {
  get caret() {
    return box.selectionEnd;
  },
});
for (const event of ["selectionchange", "keyup", "click"]) box.addEventListener(event, followCaret);
box.addEventListener("beforeinput", (event) => {
  const isAfterPick = lastPick?.draft === box.value && lastPick.caret === box.selectionStart;
  if (!isAfterPick || event.inputType !== "insertText" || ![...lastPick.marks].includes(event.data)) return;
  box.setSelectionRange(box.selectionStart - 1, box.selectionEnd); // the mark is typed over the space
});
copies($("#copy-draft"), () => state.draft);

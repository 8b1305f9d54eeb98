// A writing box that suggests next words, as a phone's keyboard does.

import { $, wordButton } from "./dom.js";
import { Panel } from "./panel.js";
import { ask, sourceArguments } from "./source.js";

const CONTEXT = 200; // characters
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]$/u;
const box = $("#draft");
const strip = $("#suggestions");

const typed = () => box.value.slice(0, box.selectionStart);
const keyOf = (word) => word.toLowerCase().replaceAll("’", "'");
let suggestedFor = null;

async function suggest(signal) {
  const before = typed();
  const text = before.slice(-CONTEXT).toWellFormed();
  panel.text = box.value;
  const { suggestions } = await (await ask("suggest", { text }, signal)).json();
  const focused = [...strip.children].indexOf(document.activeElement);
  strip.replaceChildren(...suggestions.map((suggestion) => wordButton(suggestion, (event) => take(suggestion.text, event))));
  if (focused >= 0) (strip.children[focused] ?? box).focus();
  suggestedFor = before;
  panel.showCommand("suggest", {}, { ...sourceArguments(), text });
}

/** A suggestion finishes the last word if it begins with it, and otherwise follows it. */
function take(word, event) {
  if (typed() !== suggestedFor) return;
  const [begun] = typed().slice(-CONTEXT).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}'’-]*$|$/u);
  const finishes = begun && [...strip.children].every((it) => keyOf(it.firstChild.textContent).startsWith(keyOf(begun))) && word.length > begun.length;
  const before = finishes ? typed().slice(0, -begun.length) : typed();
  const opens = /(^|[.!?…]["'”’)]*|\n)\s*$/.test(before.slice(-CONTEXT)) || (finishes && begun[0] !== begun[0].toLowerCase());
  const gap = UNSPACED.test(word) ? "" : " ";
  const spelt = opens ? word.replace(/^./u, (letter) => letter.toUpperCase()) : word;
  const lead = finishes || /(^|[\s(“‘])$/.test(before.slice(-2)) ? "" : gap;
  box.setRangeText(lead + spelt + gap, before.length, box.selectionEnd, "end");
  if (event.detail) box.focus(); // from the keyboard, staying put lets one key take word after word
  panel.run();
}

const panel = new Panel("write", suggest).followSource();
panel.find(".seed").hidden = true;
box.oninput = panel.run;
box.onkeyup = box.onclick = () => typed() !== suggestedFor && !panel.element.classList.contains("busy") && panel.run();

// Show a text coloured by the runs that it was stitched from. Each word can be pointed at, focused and clicked.

import { $, itemAfterKey, make } from "./dom.js";
import { explore } from "./explorer.js";
import { ask } from "./source.js";

const TINTS = 5;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const WORD_OR_GAP = new RegExp(`\\s+|[${UNSPACED}]\\p{M}*|[^\\s${UNSPACED}]+`, "gu");
const tooltip = $("#tooltip");
let described = null;

export async function stitched(text, signal) {
  const owners = ownersOf(text, await runsIn(text, signal));
  const paragraph = make("p", { className: "prose", dir: "auto" });
  const words = [];
  for (const { 0: part, index } of text.matchAll(WORD_OR_GAP)) {
    const pieces = tinted(text, owners, index, index + part.length);
    if (part.trim()) words.push(wordOf(part, pieces, owners[index]));
    paragraph.append(...(part.trim() ? [words.at(-1)] : pieces));
  }
  // One stop for the Tab key in each text; the arrow keys do the rest.
  words[0].tabIndex = 0;
  paragraph.addEventListener("focusin", ({ target }) => words.forEach((word) => (word.tabIndex = word === target ? 0 : -1)));
  paragraph.onkeydown = (event) => {
    itemAfterKey(event, words, paragraph.matches(":dir(rtl)"))?.focus();
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.click();
  };
  return paragraph;
}

/** A text that is too long to trace, or from a model saved without its source, is shown plain. */
async function runsIn(text, signal) {
  try {
    return (await (await ask("explain", { text }, signal)).json()).runs;
  } catch (problem) {
    if (problem.kind === "BadOption") return [];
    throw problem;
  }
}

/** For each character, its run. Runs overlap, so the fewest that cover the text are taken, and the earlier wins. */
function ownersOf(text, runs) {
  const owners = Array(text.length);
  let [from, to, covered, tint] = [-1, 0, 0, 0];
  runs.forEach((run, number) => {
    const found = text.indexOf(run.text, Math.max(from + 1, to + 1 - run.text.length));
    if (found < 0) return;
    [from, to] = [found, found + run.text.length];
    if (runs[number + 1]?.start <= covered) return;
    const owner = { ...run, tint: `tint-${tint++ % TINTS}` };
    let at = from;
    while (at < to && (owners[at] || !text[at].trim())) at++;
    owners.fill(owner, at, to);
    covered = run.end;
  });
  return owners;
}

function tinted(text, owners, from, to) {
  const pieces = [];
  for (let end = from; from < to; from = end) {
    const owner = owners[from];
    while (end < to && owners[end] === owner) end++;
    const piece = make("span", { className: owner ? `run ${owner.tint}` : "" }, text.slice(from, end));
    piece.classList.toggle("opens", owners[from - 1] !== owner);
    piece.classList.toggle("closes", owners[end] !== owner);
    pieces.push(piece);
  }
  return pieces;
}

function wordOf(text, pieces, run) {
  const word = make("span", { className: "word", role: "button", tabIndex: -1 }, ...pieces);
  word.onpointerenter = () => describe(word, run);
  word.addEventListener("focus", () => word.matches(":focus-visible") && describe(word, run));
  word.onpointerleave = word.onblur = () => described === word && hideTooltip();
  word.onclick = () => {
    hideTooltip();
    explore(text, originOf(run));
  };
  return word;
}

/** The passage that a run came from, with the run marked in it. */
function originOf(run) {
  if (!run) return [];
  const at = run.passage.indexOf(run.text);
  const [before, after] = at < 0 ? ["", ""] : [run.passage.slice(0, at), run.passage.slice(at + run.text.length)];
  const credit = [run.author, run.source].filter(Boolean).join(", in ") || "the source";
  return [
    make("q", { dir: "auto" }, before, make("mark", { className: run.tint }, run.text), after),
    make("span", { className: "hint" }, `From ${credit}`),
  ];
}

function describe(word, run) {
  hideTooltip();
  if (!run) return;
  described = word;
  word.setAttribute("aria-describedby", tooltip.id);
  tooltip.replaceChildren(...originOf(run));
  tooltip.hidden = false;
  const box = word.getBoundingClientRect();
  const left = Math.max(8, Math.min(box.left - 16, document.documentElement.clientWidth - tooltip.offsetWidth - 8));
  const fitsBelow = box.bottom + tooltip.offsetHeight + 8 < innerHeight;
  tooltip.style.left = `${scrollX + left}px`;
  tooltip.style.top = `${scrollY + (fitsBelow ? box.bottom + 8 : box.top - tooltip.offsetHeight - 8)}px`;
}

export function hideTooltip() {
  described?.removeAttribute("aria-describedby");
  tooltip.hidden = true;
}

addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());

// Show a text coloured by the runs that it was copied from. Each word can be pointed at, focused and clicked.

import { $, itemAfterKey, make } from "./dom.js";
import { explore, originOf } from "./explorer.js";
import { ask } from "./source.js";
import { onDraw } from "./state.js";

const TINTS = 5;
const tooltip = $("#tooltip");
let described = null;

/** The texts, each cut into words and runs by the server. */
export const segmented = async (texts, signal) => (await ask("segments", { texts }, signal)).texts;

export function coloured({ runs, segments }) {
  const tinted = runs.map((run, number) => ({ ...run, tint: `tint-${number % TINTS}` }));
  const allParts = segments.flatMap(({ parts }) => parts);
  const spans = new Map(
    allParts.map((part, at) => {
      const span = make("span", { className: part.run === null ? "" : `run ${tinted[part.run].tint}` }, part.text);
      span.classList.toggle("opens", allParts[at - 1]?.run !== part.run);
      span.classList.toggle("closes", allParts[at + 1]?.run !== part.run);
      return [part, span];
    }),
  );
  const paragraph = make("p", { className: "prose", dir: "auto" });
  const words = [];
  for (const { word, parts } of segments) {
    const pieces = parts.map((part) => spans.get(part));
    if (word) words.push(wordOf(word, pieces, tinted[parts[0].run]));
    paragraph.append(...(word ? [words.at(-1)] : pieces));
  }
  // One stop for the Tab key in each text; the arrow keys do the rest.
  if (words.length) words[0].tabIndex = 0;
  paragraph.addEventListener("focusin", ({ target }) => words.forEach((word) => (word.tabIndex = word === target ? 0 : -1)));
  paragraph.onkeydown = (event) => {
    itemAfterKey(event, words, paragraph.matches(":dir(rtl)"))?.focus();
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.click();
  };
  return paragraph;
}

function wordOf(text, pieces, run) {
  const word = make("span", { className: "word", role: "button", tabIndex: -1 }, ...pieces);
  word.onpointerenter = () => describe(word, run);
  word.addEventListener("focus", () => word.matches(":focus-visible") && describe(word, run));
  word.onpointerleave = word.onblur = () => described === word && hideTooltip();
  word.onclick = () => {
    hideTooltip();
    explore(text, run);
  };
  return word;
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

function hideTooltip() {
  described?.removeAttribute("aria-describedby");
  described = null;
  tooltip.hidden = true;
  tooltip.replaceChildren();
}

// The tooltip goes with its word, which views that are drawn after this one may remove.
onDraw(() => queueMicrotask(() => described && !described.checkVisibility() && hideTooltip()));
addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());

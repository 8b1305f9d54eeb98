// The outputs that the visitor has picked. They stay when the source changes.

import { $, $$, announce, copies, counted, download, make } from "./dom.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const card = $("#kept");

function toggle(text) {
  const isKept = state.kept.includes(text);
  update({ kept: isKept ? state.kept.filter((each) => each !== text) : [...state.kept, text] });
  announce(`${isKept ? "Removed" : "Kept"}. ${state.kept.length} in all.`);
}

/** `label` is what the button shows, if that is not "Keep". */
export function keepButton(text, label = "Keep") {
  const properties = { type: "button", className: "keep", value: text, ariaPressed: state.kept.includes(text) };
  return make("button", { ...properties, onclick: () => toggle(text) }, label);
}

/** A blank line tells one from the next, if any has several lines. */
const allKept = () => state.kept.join(state.kept.some((text) => text.includes("\n")) ? "\n\n" : "\n");

function rowOf(text) {
  const remove = make("button", { type: "button", className: "quiet", ariaLabel: "Remove", title: "Remove" }, "×");
  remove.onclick = () => {
    const at = [...$("ol", card).children].indexOf(remove.parentElement);
    toggle(text);
    const left = $$("li button", card);
    (left[at] ?? left.at(-1) ?? $("#playground")).focus();
  };
  return make("li", {}, make("p", { dir: "auto" }, text), remove);
}

const drawKept = whenChanged((kept) => {
  card.hidden = !kept.length;
  $(".badge", card).textContent = kept.length;
  $("ol", card).replaceChildren(...kept.toReversed().map(rowOf));
  for (const button of $$("button.keep")) button.ariaPressed = kept.includes(button.value);
});

onDraw(() => drawKept(state.kept));
copies($("#copy-kept"), allKept);
$("#download-kept").onclick = () => download(new Blob([`${allKept()}\n`], { type: "text/plain" }), "kept.txt");
$("#clear-kept").onclick = () => confirm(`Remove the ${counted(state.kept.length, "output")} that you kept?`) && update({ kept: [] });

// With the focus on the main button, Enter and the digits go through hundreds of outputs.
$("#playground").addEventListener("keydown", ({ key, target, ctrlKey, altKey, metaKey }) => {
  const isForTarget = target.matches("textarea, select, input:not([type=range], [type=radio], [type=checkbox])");
  if (/^[1-9]$/.test(key) && !isForTarget && !ctrlKey && !altKey && !metaKey) $$(`#${state.tab} .result .keep`)[key - 1]?.click();
});

// The dialog with the flowchart and the cloud of one word.

import { $, $$, download, make, wordButton } from "./dom.js";
import { attempt } from "./problems.js";
import { ask } from "./source.js";

const dialog = $("#explorer");

/** `origin` is what to show of where the word came from, since a phone has no hovering. */
export function explore(token, origin = []) {
  const word = token.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || token;
  $("#word").value = $("h2 bdi", dialog).textContent = word;
  $("#explorer-origin").replaceChildren(...origin);
  if (!dialog.open) dialog.showModal();
  if ($("#followers").contains(document.activeElement)) $("form button", dialog).focus();
  for (const image of $$("img", dialog)) URL.revokeObjectURL(image.src);
  for (const part of $$("#followers, .frame", dialog)) part.replaceChildren();
  for (const button of $$("figure button", dialog)) button.hidden = true;
  attempt(dialog, async (signal) => {
    const drawings = await Promise.allSettled($$("figure", dialog).map((figure) => draw(figure, word, signal)));
    const failure = drawings.find(({ status }) => status === "rejected");
    if (failure) throw failure.reason;
    const { suggestions } = await (await ask("suggest", { text: `${word} `, n: 8, order: 1 }, signal)).json();
    $("#followers").replaceChildren(...suggestions.map((next) => wordButton(next, () => explore(next.text))));
  });
}

async function draw(figure, word, signal) {
  const { kind } = figure.dataset;
  const picture = await (await ask(`pictures/${kind}`, { word }, signal)).blob();
  // As an image, nothing in an SVG can run or load.
  const alt = `${$("figcaption", figure).firstChild.textContent}for “${word}”`;
  $(".frame", figure).replaceChildren(make("img", { src: URL.createObjectURL(picture), alt }));
  Object.assign($("button", figure), { hidden: false, onclick: () => download(picture, `${kind}.svg`) });
}

$("form", dialog).onsubmit = (event) => {
  event.preventDefault();
  explore($("#word").value);
};
$("#close-explorer").onclick = () => dialog.close();

// Small helpers for the page. Text only ever enters it as text nodes.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`);
export const lastPart = (path) => path.split(/[/\\]/).findLast(Boolean) ?? path;

/** Tell a screen reader. */
export function announce(text) {
  $("#announcer").textContent = text;
}

/** A button for a word and its chance. */
export function wordButton({ text, probability }, onclick) {
  return make("button", { type: "button", onclick }, make("bdi", {}, text), " ", make("small", {}, percent(probability)));
}

/** `getText` may take its time, and may give nothing. */
export function copies(button, getText) {
  const label = button.textContent;
  button.onclick = async () => {
    const text = await getText();
    const isCopied = text && (await navigator.clipboard?.writeText(text).then(() => true, () => false));
    const outcome = isCopied || (text && copyBySelecting(text, button)) ? "Copied" : "Not copied";
    announce(outcome);
    button.textContent = outcome;
    setTimeout(() => (button.textContent = label), 1200);
  };
  return button;
}

/** A page that comes from another machine without HTTPS has no clipboard API. */
function copyBySelecting(text, button) {
  const box = make("textarea", { value: text, className: "unseen", readOnly: true });
  button.after(box);
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  button.focus();
  return isCopied;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Where the arrow, Home or End key leads among some items, if it is one of those. */
export function itemAfterKey(event, items, backwards = false) {
  const [at, step] = [items.indexOf(event.target), backwards ? -1 : 1];
  const place = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 }[event.key];
  if (at < 0 || place === undefined || event.altKey || event.metaKey) return null;
  event.preventDefault();
  return items.at(place % items.length);
}

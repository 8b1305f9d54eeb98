// The dialog with what follows one word: as buttons, a flowchart and a cloud.

import { $, $$, download, make, percent, wordButton } from "./dom.js";
import { showProblems } from "./problems.js";
import { Query } from "./query.js";
import { ask, sourceKey } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const LEAST_SCALE = 0.75; // a picture that would have to be smaller scrolls instead, so that it can be read
const LEAST_WORD = 6.75; // points: the smallest word of a cloud at that scale
const ON_A_PHONE = { flowchart: 9, cloud: 12 }; // boxes and words
const dialog = $("#explorer");

const explored = () => (state.explored?.source === sourceKey() ? state.explored : null);

/** `run` is where the word came from, which a phone cannot show by hovering. */
export function explore(word, run = null) {
  if (!state.hasDialogStep) history.pushState(null, "");
  update({ explored: { word, run, source: sourceKey(), isNarrow: innerWidth < 640 }, hasDialogStep: true });
}

/** The passage that a run came from, with the run marked in it. */
export function originOf(run) {
  const at = run.passage.indexOf(run.text);
  const [before, after] = at < 0 ? ["", ""] : [run.passage.slice(0, at), run.passage.slice(at + run.text.length)];
  const credit = [run.author, run.source].filter(Boolean).join(", in ") || "the source";
  return [
    make("q", { dir: "auto" }, before, make("mark", { className: run.tint }, run.text), after),
    make("span", { className: "hint" }, `From ${credit}`),
  ];
}

const followers = new Query({
  request: explored,
  fetch: ({ word }, signal) => ask("followers", { word, n: Math.min(8, state.server.about.limits.max_n) }, signal),
});

const pictures = $$("figure", dialog).map((figure) => {
  const { kind } = figure.dataset;
  const query = new Query({
    request: explored,
    async fetch({ word, isNarrow }, signal) {
      if (kind === "cloud" && !(await followers.current())?.followers.length) return {};
      const blob = await ask(`pictures/${kind}`, { word, limit: isNarrow ? ON_A_PHONE[kind] : null }, signal, "blob");
      const leastScale = kind === "cloud" ? leastScaleOfCloud(await blob.text()) : LEAST_SCALE;
      return { blob, leastScale, url: URL.createObjectURL(blob), alt: `${figure.dataset.name} for “${word}”` };
    },
    release: ({ url }) => URL.revokeObjectURL(url),
  });
  const show = whenChanged((picture, problem) => {
    figure.hidden = Boolean(problem || (picture && !picture.url));
    $("button", figure).hidden = !picture;
    $(".frame", figure).replaceChildren(...(picture?.url ? [imageOf(picture)] : []));
  });
  onDraw(() => show(query.result, query.problem));
  $("button", figure).onclick = () => download(query.result.blob, `${kind}.svg`);
  return query;
});

/** A cloud of large words can shrink further, and so stay whole. Its title only repeats the dialog's. */
function leastScaleOfCloud(svg) {
  const sizes = [...svg.matchAll(/font-size: ([\d.]+)px[^>]*text-anchor: middle/g)].map(([, size]) => Number(size));
  return sizes.length ? LEAST_WORD / Math.min(...sizes) : LEAST_SCALE;
}

/** As an image, nothing in an SVG can run or load. */
function imageOf({ url, alt, leastScale }) {
  const image = make("img", { src: url, alt });
  image.onload = () => {
    image.style.minWidth = `${leastScale * image.naturalWidth}px`;
    const frame = image.parentElement;
    if (frame) frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  };
  return image;
}

const drawWord = whenChanged((shown) => {
  $("#explorer-word").value = $("h2 bdi", dialog).textContent = shown?.word ?? "";
  $("#explorer-origin").replaceChildren(...(shown?.run ? originOf(shown.run) : []));
  if (shown && !dialog.open) dialog.showModal();
  if (!shown && dialog.open) dialog.close();
});

const drawFollowers = whenChanged((result) => {
  if ($("#followers").contains(document.activeElement)) $("form button", dialog).focus();
  const buttons = result?.followers.map((next) => wordButton(next, () => explore(next.text))) ?? [];
  const ending = result?.ends ? [make("span", { className: "hint" }, `It ends the passage ${percent(result.ends)} of the time.`)] : [];
  $("#followers").replaceChildren(...buttons, ...ending);
});

onDraw(() => {
  drawWord(explored());
  drawFollowers(followers.result);
  dialog.classList.toggle("busy", [followers, ...pictures].some(({ isWaiting }) => isWaiting));
});
showProblems(dialog, () => [followers, ...pictures].find(({ problem }) => problem)?.problem);

$("form", dialog).onsubmit = (event) => {
  event.preventDefault();
  if ($("#explorer-word").value) explore($("#explorer-word").value);
};
$("#close-explorer").onclick = () => dialog.close();
dialog.onclose = () => {
  if (dialog.open) return; // it has been opened again since
  update({ explored: null });
  if (state.hasDialogStep) history.back();
};

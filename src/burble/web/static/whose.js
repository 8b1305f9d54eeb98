// Under the writing box: who would have written the draft, and how like the source it is.

import { call } from "./api.js";
import { $, make, percent } from "./dom.js";
import { showProblems } from "./problems.js";
import { Query } from "./query.js";
import { ask, sourceKey, withModel } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const WRITERS_SHOWN = 5;
const part = $("#whose");

const verdict = new Query({
  request: () => (state.isWhoseOpen && state.draft.trim() ? { source: sourceKey(), text: state.draft.toWellFormed() } : null),
  isActive: () => state.tab === "write",
  async fetch({ text }, signal) {
    const [score, writers] = await Promise.all([ask("score", { text }, signal), writersOf(text, signal)]);
    return { score, writers };
  },
});

/** Among all the authors, even if one of them is chosen. Null if the source has only one. */
async function writersOf(text, signal) {
  try {
    return (await withModel((model) => call("api/whose", { body: { model, text }, signal }), signal)).writers;
  } catch (problem) {
    if (problem.message.startsWith("whose needs two")) return null;
    throw problem;
  }
}

const rowOf = ({ name, probability }) =>
  make("li", {}, make("bdi", {}, name), make("progress", { value: probability, ariaHidden: true }), percent(probability));

const drawVerdict = whenChanged((result, hasDraft) => {
  $("ol", part).replaceChildren(...(result?.writers?.slice(0, WRITERS_SHOWN).map(rowOf) ?? []));
  const notes = hasDraft ? [] : ["Type or paste a text above."];
  if (result && !result.writers) notes.push("To compare writers, learn from a chat, or from two files.");
  if (result) notes.push(`Its perplexity is ${Math.round(result.score.perplexity).toLocaleString("en")}: the lower, the more like ${state.source.author || "the source"}.`);
  $(".hint", part).textContent = notes.join(" ");
});

onDraw(() => {
  part.open = state.isWhoseOpen;
  part.classList.toggle("busy", verdict.isWaiting && state.tab === "write");
  drawVerdict(verdict.result, Boolean(state.draft.trim()));
});
showProblems(part, () => verdict.problem);
$("summary", part).onclick = (event) => {
  event.preventDefault();
  update({ isWhoseOpen: !state.isWhoseOpen });
};

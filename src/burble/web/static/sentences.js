// The main tab: sentences, steered by one slider and any further options.

import { Problem } from "./api.js";
import { sourceArguments } from "./command.js";
import { $, copies, counted, make } from "./dom.js";
import { keepButton } from "./kept.js";
import { Panel } from "./panel.js";
import { coloured, segmented } from "./runs.js";
import { ask, currentModel, description, isList } from "./source.js";
import { onDraw, state, whenChanged } from "./state.js";

// For each way to give a length, the usual count and the most that is worth colouring.
const COUNTS = { n: { usual: 5, most: 200 }, words: { usual: 100, most: 2000 }, paragraphs: { usual: 3, most: 20 } };

// A model of letters needs a higher order to remember as much.
const VOICES = [
  { name: "Wild", hint: "Remembers one word, and prefers odd ones.", word: { order: 1, temperature: 1.5 }, char: { order: 2 } },
  { name: "Loose", hint: "Changes its mind every few words.", word: { order: 2, temperature: 1.5 }, char: { order: 4 } },
  { name: "Balanced", hint: "New sentences that still read well.", word: {}, char: {} },
  { name: "Close", hint: "Long stretches of the source, with a twist.", word: { max_copy: 0.8 }, char: { max_copy: 0.8 }, textless: { temperature: 0.7 } },
  { name: "Faithful", hint: "May quote whole sentences.", word: { order: 4, max_copy: 1 }, char: { order: 12, max_copy: 1 }, textless: { temperature: 0.4 } },
];
const SET_BY_SLIDER = ["order", "temperature", "max_copy"];
const slider = $("#sentences-voice");

/** A chain that was saved without its text has no copies to allow, so it keeps to its likeliest steps instead. */
function setBySlider(voice, { unit, has_text, max_order }) {
  const options = (!has_text && voice.textless) || (unit === "char" ? voice.char : voice.word);
  return options.order > max_order ? { ...options, order: max_order } : options;
}

const usualCount = (of) => Math.min(COUNTS[of].usual, of === "words" ? Infinity : state.server.about.limits.max_n);

async function generate({ voice = slider.defaultValue, of = "n", count = usualCount(of), ...chosen }, signal) {
  if (count > COUNTS[of].most) {
    throw new Problem({ option: of, detail: `The page shows up to ${COUNTS[of].most.toLocaleString("en")}. For more, use the command line or the API.` });
  }
  const model = await currentModel();
  const options = { [of]: count, ...setBySlider(VOICES[voice], model), ...chosen };
  const { texts } = await ask("generate", options, signal).catch((problem) => {
    const isCopying = problem.kind === "NoText" && problem.option === "max_copy";
    if (isCopying && isList(model)) problem.message = "This is a list, with no sentences to mix. The Names tab makes more like it.";
    throw problem;
  });
  return {
    outputs: await segmented(texts, signal),
    text: texts.join("\n"),
    summary: `${counted(texts.length, "new passage")}. ${texts[0] ?? ""}`,
    command: { name: "generate", options, source: sourceArguments() },
  };
}

function rowOf(output) {
  const copy = copies(make("button", { type: "button", className: "copy" }, "Copy"), () => output.text);
  return make("li", {}, coloured(output), make("div", { className: "actions" }, keepButton(output.text), copy));
}

const panel = new Panel("sentences", {
  fetch: generate,
  show: ({ outputs }) => outputs.map(rowOf),
  blame: ({ option }) => (SET_BY_SLIDER.includes(option) && !(option in panel.typed) ? slider : null),
});

const drawSettings = whenChanged((voice, of, model) => {
  slider.ariaValueText = voice.name;
  $("#voice-hint").replaceChildren(make("strong", {}, `${voice.name}. `), voice.hint);
  $("#sentences-count").placeholder = usualCount(of);
  for (const name of SET_BY_SLIDER) panel.find(`[data-option=${name}]`).placeholder = (model && setBySlider(voice, model)[name]) ?? "Automatic";
  $("#colours-hint").hidden = !model?.has_text;
});

onDraw(() => {
  const model = description();
  drawSettings(VOICES[panel.typed.voice ?? slider.defaultValue], panel.typed.of ?? "n", model);
  const hasVoices = model?.sources.length > 1 || (model?.authors.length > 1 && !state.source.author);
  $("#mash-up").hidden = !hasVoices && !panel.typed.mix;
});

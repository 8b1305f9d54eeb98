// The main tab: sentences, steered by one slider and any further options.

import { Problem } from "./api.js";
import { $, announce, copies, counted, make, valuesOf } from "./dom.js";
import { Panel } from "./panel.js";
import { ask, current, isList } from "./source.js";
import { hideTooltip, stitched } from "./stitches.js";

const USUAL_COUNT = 5;
const MOST = { n: 100, words: 2000 }; // that are worth colouring

// A model of letters needs a higher order to remember as much.
const VOICES = [
  { name: "Wild", hint: "Remembers one word, and prefers odd ones.", word: { order: 1, temperature: 1.5 }, char: { order: 2 } },
  { name: "Loose", hint: "Changes its mind every few words.", word: { order: 2, temperature: 1.5 }, char: { order: 4 } },
  { name: "Balanced", hint: "New sentences that still read well.", word: {}, char: {} },
  { name: "Close", hint: "Long stretches of the source, with a twist.", word: { max_copy: 0.8 }, char: { max_copy: 0.8 }, textless: { temperature: 0.7 } },
  { name: "Faithful", hint: "May quote whole sentences.", word: { order: 4, max_copy: 1 }, char: { order: 12, max_copy: 1 }, textless: { temperature: 0.4 } },
];
const SET_BY_SLIDER = ["order", "temperature", "max_copy"];

const slider = $("#voice");
const chosen = () => valuesOf($("#sentences details"));

/** A chain that was saved without its text has no copies to allow, so it keeps to its likeliest steps instead. */
function setBySlider() {
  const [voice, { unit, has_text, max_order }] = [VOICES[slider.value], current()];
  const options = (!has_text && voice.textless) || voice[unit];
  return options.order > max_order ? { ...options, order: max_order } : options;
}

function pointingToNames(problem) {
  if (problem.kind === "NoText" && problem.option === "max_copy" && isList()) problem.message = "This is a list, with no sentences to mix. The Names tab makes more like it.";
  throw problem;
}

async function generate(signal) {
  showSettings();
  const options = { ...(chosen().words === undefined && { n: USUAL_COUNT }), ...setBySlider(), ...panel.options };
  for (const [option, most] of Object.entries(MOST)) {
    if (options[option] > most) throw new Problem({ option, detail: `The page shows up to ${most}. For more, use the command line or the API.` });
  }
  const { texts } = await (await ask("generate", options, signal).catch(pointingToNames)).json();
  const rows = await Promise.all(texts.map(async (text) => rowOf(text, await stitched(text, signal))));
  hideTooltip();
  panel.find(".result").replaceChildren(...rows);
  panel.text = texts.join("\n");
  panel.showCommand("generate", options);
  announce(`${counted(texts.length, "new passage")}. ${texts[0] ?? ""}`);
}

function rowOf(text, paragraph) {
  return make("li", {}, paragraph, copies(make("button", { type: "button", className: "copy" }, "Copy"), () => text));
}

function showSettings() {
  const voice = VOICES[slider.value];
  slider.ariaValueText = voice.name;
  $("#voice-hint").replaceChildren(make("strong", {}, `${voice.name}. `), voice.hint);
  for (const name of SET_BY_SLIDER) $(`#${name}`).placeholder = setBySlider()[name] ?? "Automatic";
  $("#colours-hint").hidden = !current().has_text;
  const count = Object.keys(chosen()).length;
  Object.assign($("#options-set"), { hidden: !count, textContent: `${count} set` });
}

const blame = ({ option }) => (SET_BY_SLIDER.includes(option) && !(option in chosen()) ? slider : null);
const panel = new Panel("sentences", generate, blame).followForm().followSource();

slider.oninput = showSettings;
$("#clear-options").onclick = () => {
  const { value } = slider;
  slider.form.reset();
  slider.value = value;
  panel.run();
};

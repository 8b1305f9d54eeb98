// Invented names, from a list or from the main text.

import { call } from "./api.js";
import { $, counted, make } from "./dom.js";
import { Panel } from "./panel.js";
import { IN_CHECKOUT, ask, isList, modelArguments, sourceEvents } from "./source.js";

const COUNT = 20;
const list = $("#name-list");
let sample = null;

async function invent(signal) {
  if (sample === null) sample = list.value = await (await call("samples/names", { signal })).text();
  const options = { n: COUNT, ...panel.options };
  list.disabled = $("#names-from-source").checked;
  const request = list.disabled ? ask("names", options, signal) : call("api/names", { body: { ...options, text: list.value }, signal });
  const { texts } = await (await request).json();
  panel.find(".result").replaceChildren(...texts.map((name) => make("li", {}, make("bdi", {}, name))));
  panel.text = texts.join("\n");
  $("#names-note").textContent = texts.length < COUNT ? `Only ${counted(texts.length, "name")} could be made.` : "None of these is in the list.";
  panel.showCommand("names", options, namesSource());
}

function namesSource() {
  if (list.disabled) return modelArguments();
  if (list.value === sample) return { sources: ["examples/states.txt"], note: IN_CHECKOUT };
  return { sources: ["names.txt"], note: "Save your list as names.txt first." };
}

sourceEvents.addEventListener("change", () => ($("#names-from-source").checked ||= isList()));
const panel = new Panel("names", invent).followForm().followSource();

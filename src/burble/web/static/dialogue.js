// The authors of a chat or script, speaking in turn.

import { Problem, call } from "./api.js";
import { argumentsForAuthors } from "./command.js";
import { $, $$, counted, make } from "./dom.js";
import { keepButton } from "./kept.js";
import { Panel } from "./panel.js";
import { description, withModel } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const USUAL_TURNS = 10;
const AUTHORS_OFFERED = 20;
const choices = $("#speakers");

const speakers = () => state.source.speakers;
const lineOf = ({ author, text }) => `${author}: ${text}`;

/** It is among all the authors, even if one of them is chosen for the other tabs. */
async function converse({ chosen, authors }, signal) {
  if (authors.length === 1) throw new Problem({ detail: `Tick someone for ${authors[0]} to talk to.` });
  const options = { n: Math.min(USUAL_TURNS, state.server.about.limits.max_n), ...chosen };
  const body = { ...options, authors: authors.length ? authors : null };
  const { turns, too_quiet: tooQuiet } = await withModel((model) => call("api/dialogue", { body: { ...body, model }, signal }), signal);
  return {
    turns,
    tooQuiet,
    text: turns.map(lineOf).join("\n"),
    summary: counted(turns.length, "new turn"),
    command: { name: "dialogue", options, source: argumentsForAuthors(authors) },
  };
}

function rowOf(turn) {
  const speech = make("p", { className: "prose", dir: "auto" }, make("bdi", { className: "speaker" }, turn.author), turn.text);
  return make("li", {}, speech, make("div", { className: "actions" }, keepButton(lineOf(turn))));
}

const panel = new Panel("dialogue", {
  request: (chosen) => ({ chosen, authors: speakers() }),
  fetch: converse,
  show: ({ turns }) => turns.map(rowOf),
});

const drawChoices = whenChanged((model) => {
  const names = new Set([...(model?.authors.slice(0, AUTHORS_OFFERED).map(({ name }) => name) ?? []), ...speakers()]);
  choices.replaceChildren(...[...names].map((name) => make("label", {}, make("input", { type: "checkbox", value: name }), make("bdi", {}, name))));
});

const drawTooQuiet = whenChanged((names = []) => {
  const listed = names.flatMap((name) => [", ", make("bdi", {}, name)]).slice(1);
  $("#too-quiet").replaceChildren(...(names.length ? ["Left out, with too little text: ", ...listed, "."] : []));
});

onDraw(() => {
  drawChoices(description());
  drawTooQuiet(panel.shown?.tooQuiet);
  for (const box of $$("input", choices)) box.checked = speakers().includes(box.value);
  $("#tab-dialogue").hidden = state.tab !== "dialogue" && !(description()?.authors.length > 1);
});

choices.onchange = () => update({ source: { ...state.source, speakers: $$(":checked", choices).map(({ value }) => value) } });

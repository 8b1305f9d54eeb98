// Invented names, from a list or from the main text.

import { call, formOf } from "./api.js";
import { BESIDE_FILES, IN_CHECKOUT, modelArguments } from "./command.js";
import { $, counted, make } from "./dom.js";
import { fileSet, filesOf } from "./files.js";
import { keepButton } from "./kept.js";
import { Panel } from "./panel.js";
import { showProblems } from "./problems.js";
import { Query } from "./query.js";
import { ask, description, isList, sourceKey } from "./source.js";
import { onDraw, state, update } from "./state.js";

const USUAL_COUNT = 20;
const box = $("#name-list");

export const takeNameFiles = (files) => update({ nameFiles: fileSet(files) });

/** A main text that is a list is used unless the visitor has given another. */
const usesSource = () => state.namesFromSource ?? Boolean(state.nameList === null && description() && isList(description()));

const sample = new Query({
  request: () => "samples/names",
  fetch: (path, signal) => call(path, { signal, as: "text" }),
  isActive: () => state.tab === "names",
});

const fromFiles = new Query({
  request: () => state.nameFiles,
  async fetch(files, signal) {
    const { texts, known } = await call("api/names/list", { body: formOf(await filesOf(files)), signal });
    signal.throwIfAborted();
    update({ nameList: texts.join("\n"), nameOrigin: { paths: files.names, known }, namesFromSource: false, nameFiles: null });
  },
});

async function invent({ chosen, list, origin, isFromSource }, signal) {
  const options = { n: Math.min(USUAL_COUNT, state.server.about.limits.max_n), ...chosen };
  const text = isFromSource ? null : (list ?? (await sample.current()));
  if (!isFromSource && text === null) throw sample.problem;
  // The names in files have been picked out already. To pick again could drop the first as a title.
  const given = origin ? { entries: list.split("\n"), known: origin.known } : { text };
  const { texts } = await (isFromSource ? ask("names", options, signal) : call("api/names", { body: { ...options, ...given }, signal }));
  return {
    texts,
    text: texts.join("\n"),
    note: texts.length < options.n ? `Only ${counted(texts.length, "name")} could be made.` : "None of these is in the list.",
    command: { name: "names", options, source: isFromSource ? modelArguments() : argumentsFor(list, origin) },
  };
}

function argumentsFor(list, origin) {
  if (origin) return { paths: origin.paths, note: BESIDE_FILES };
  return list === null ? { paths: ["examples/states.txt"], note: IN_CHECKOUT } : { paths: ["names.txt"], note: "Save your list as names.txt first." };
}

const panel = new Panel("names", {
  request: (chosen) => ({ chosen, list: state.nameList, origin: state.nameOrigin, isFromSource: usesSource() }),
  source: () => (usesSource() ? sourceKey() : "list"),
  fetch: invent,
  show: ({ texts }) => texts.map((name) => make("li", {}, keepButton(name, make("bdi", {}, name)))),
});

onDraw(() => {
  const list = state.nameList ?? sample.result ?? "";
  if (box.value !== list) box.value = list;
  box.disabled = $("#names-from-source").checked = usesSource();
  $("#sample-names").hidden = state.nameList === null;
  $("#name-source").classList.toggle("busy", fromFiles.isWaiting);
  $("#names-note").textContent = panel.shown?.note ?? "";
});
showProblems($("#name-source"), () => fromFiles.problem);

box.oninput = () => update({ nameList: box.value, nameOrigin: null, nameFiles: null, isTyping: true });
$("#names-from-source").onchange = ({ target }) => update({ namesFromSource: target.checked, nameFiles: null });
$("#sample-names").onclick = () => {
  update({ nameList: null, nameOrigin: null, namesFromSource: false, nameFiles: null });
  box.focus();
};

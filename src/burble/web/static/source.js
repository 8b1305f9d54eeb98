// The text that the page is learning from: the server's own, or what the visitor has pasted or dropped.

import { Problem, call, json, upload } from "./api.js";
import { $, $$, counted, download, make, valuesOf } from "./dom.js";
import { attempt, cancel, inPlainWords } from "./problems.js";

export const IN_CHECKOUT = "Run it in burble’s folder.";
const PASTED = "pasted.txt";
const form = $("#own");
let about, serversOwn, model;
let offered = []; // the files last given, whether or not they could be read
let learned = []; // the files of `model`
let relearning = null;

export const sourceEvents = new EventTarget();

const author = () => $("#author").value || undefined;
const changed = () => sourceEvents.dispatchEvent(new Event("change"));
const isSample = () => model === serversOwn && about.is_sample;
const lastPart = (path) => path.split(/[/\\]/).findLast(Boolean) ?? path;

/** The server's description of the model. */
export const current = () => model;
export const isList = () => model.unit === "word" && model.passages >= 10 && model.tokens < 2 * model.passages;

/** A name for the downloaded model that no browser will change. */
function modelFile() {
  const stem = author() ?? lastPart(model.sources[0] ?? "").replace(/\.\w+$/, "");
  return `${stem.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "model"}.burble`;
}

export const modelArguments = () => ({ sources: [modelFile()], note: "Download the model first." });

/** How a command line names the source, and what must be done before it will run. */
export function sourceArguments() {
  // A command would pick out the author before it blended, which gives other shares.
  if (!model.sources.length || (author() && model.reading.weights)) return modelArguments();
  const note = isSample() ? IN_CHECKOUT : learned[0]?.name === PASTED ? `Save your text as ${PASTED} first.` : "";
  return { sources: model.sources, reading: { ...model.reading, author: author() ?? model.reading.author }, note };
}

/** Post to a route, for the current model and author. */
export const ask = (route, body, signal) =>
  withModel(() => call(`api/${route}`, { body: { ...body, model: model.id, author: author() }, signal }));

/** An upload that lay idle may have made room for others, or the server may have restarted. It is sent again. */
async function withModel(request) {
  const asked = model.id;
  try {
    return await request();
  } catch (problem) {
    if (problem.kind !== "NoModel") throw problem;
    if (asked === model.id) await (relearning ??= relearn(model).finally(() => (relearning = null)));
    return request();
  }
}

async function relearn(lost) {
  lost.id = (await upload(learned, lost.reading, () => {}, new AbortController().signal)).id;
}

function letGo() {
  if (model !== serversOwn) fetch(`api/models/${model.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

function use(next, files) {
  if (model) letGo();
  [model, learned] = [next, files];
  const [first, ...others] = model.sources.map(lastPart);
  const name = isSample() ? "A lighthouse keeper’s log" : first === PASTED ? "Your pasted text" : (first ?? "This server’s text");
  $("#source-name").textContent = name + (others.length ? ` and ${others.length} more` : "");
  const size = [counted(model.tokens, model.unit === "char" ? "letter" : "word"), counted(model.passages, "passage")];
  $("#source-size").textContent = (isSample() ? ["Sample", ...size] : size).join(" · ");
  $("#source-warnings").replaceChildren(...model.warnings.map((warning) => make("li", {}, inPlainWords(warning, form))));
  const authors = model.authors.map(({ name, passages }) => new Option(`${name} (${passages.toLocaleString("en")})`, name));
  $("#author").replaceChildren(new Option("Everyone", ""), ...authors);
  $("#author-field").hidden = authors.length < 2;
  $("#restore").hidden = model === serversOwn;
  changed();
}

function showProgress({ stage, done, total }) {
  $("#progress").hidden = false;
  if ($("#stage").textContent !== `${stage}…`) $("#stage").textContent = `${stage}…`;
  if (done) Object.assign($("progress"), { max: total, value: done });
  else $("progress").removeAttribute("value");
}

/** A reading option is to blame if it is set and the message speaks of it. Otherwise the file is. */
const blame = ({ message }) => $$("#reading input").find(({ name }) => name in valuesOf(form) && message.includes(name));

async function learn(files) {
  // How one file was read, its private posts included, says nothing of the next.
  if (files[0].name !== offered[0]?.name) {
    const { value } = $("#pasted");
    form.reset();
    $("#pasted").value = value;
  }
  offered = files;
  $("#reading").hidden = false;
  await attempt(form, async (signal) => {
    if (files.reduce((size, file) => size + file.size, 0) > about.limits.max_upload * 2 ** 20) {
      throw new Problem({ detail: `That is over this server’s limit of ${about.limits.max_upload.toLocaleString("en")} MB. Choose a part of it.` });
    }
    if (files[0].name === PASTED && !files[0].size) throw new Problem({ detail: "Paste or type some text first." });
    showProgress({ stage: "Sending", done: 0 });
    use(await upload(files, valuesOf(form), showProgress, signal), files);
  }, blame);
  $("#progress").hidden = !form.classList.contains("busy");
}

const learnPasted = () => learn([new File([$("#pasted").value], PASTED)]);

function listenForDrops(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  };
}

/** Make a button open a hidden file input. */
export function choosesFiles(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = (event) => {
    event.stopPropagation();
    if (input.files.length) take([...input.files]);
    input.value = ""; // so that the same file can be chosen again, once it has been edited
  };
}

export async function startSource(takeTunes) {
  [about, serversOwn] = await Promise.all([json("api/about"), json("api/models/default")]);
  $("#version").textContent = `burble ${about.version}`;
  $("#upload-limit").textContent = `, up to ${about.limits.max_upload.toLocaleString("en")} MB`;
  $("#restore").textContent = about.is_sample ? "Back to the sample" : "Back to the first text";
  $("#restore").onclick = () => {
    use(serversOwn, []);
    $("#download-model").focus();
  };
  $("#author").onchange = changed;
  $("#download-model").onclick = () =>
    attempt($("#source .current"), async (signal) => {
      const query = new URLSearchParams(author() && { author: author() });
      const response = await withModel(() => call(`api/models/${model.id}/file?${query}`, { signal }));
      download(await response.blob(), modelFile());
    });
  $("#cancel").onclick = () => {
    cancel(form);
    $("#choose").focus();
  };
  $("#pasted").oninput = (event) => event.inputType === "insertFromPaste" && learnPasted();
  $("#reading").onchange = () => learn(offered);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!$("#reading").contains(document.activeElement)) learnPasted();
  };
  const take = (files) => (files.every((file) => /\.(midi?|kar)$/i.test(file.name)) ? takeTunes : learn)(files);
  choosesFiles($("#choose"), $("#files"), take);
  listenForDrops(take);
  addEventListener("pagehide", letGo);
  use(serversOwn, []);
}

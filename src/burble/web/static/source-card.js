// The card that shows the source, and takes a new one.

import { Problem, call } from "./api.js";
import { PASTED, modelFile } from "./command.js";
import { $, $$, counted, download, lastPart, make } from "./dom.js";
import { bindOptions, bindText } from "./fields.js";
import { fileSet, filesOf } from "./files.js";
import { fail, inPlainWords, showProblems } from "./problems.js";
import { SERVERS_OWN, description, learned, offered, withModel } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const current = $("#source .current");
const own = $("#own");

/** How one file was read, its private posts included, says nothing of the next. */
export const offerFiles = (files) => update({ offer: { ...SERVERS_OWN, files: fileSet(files) } });

/** A new version of a file takes its place. */
export async function addFiles(added) {
  const had = await filesOf(state.source.files).catch(() => []);
  const files = fileSet([...had.filter(({ name }) => !added.some((file) => file.name === name)), ...added]);
  update({ offer: { ...SERVERS_OWN, files, reading: cutting() } });
}

/** How the source is cut up, which still holds when it is edited or added to. */
const cutting = () => Object.fromEntries(Object.entries(state.source.reading).filter(([name]) => ["unit", "split", "fold"].includes(name)));
const isPasted = (files) => files?.names.length === 1 && files.names[0] === PASTED;

function offerPasted() {
  if (!state.pasted.trim()) return fail(own, new Problem({ detail: "Paste or type some text first." }));
  const files = fileSet([new File([state.pasted], PASTED)]);
  update({ offer: { ...SERVERS_OWN, files, reading: isPasted(state.source.files) ? cutting() : {} } });
}

const changeSource = (changes) => update({ source: { ...state.source, ...changes }, offer: offered.problem ? null : state.offer });

function sourceName({ files } = state.source) {
  if (isPasted(files)) return "Your pasted text";
  if (!files && state.server.about.is_sample) return "A lighthouse keeper’s log";
  const [first = "This server’s text", ...others] = files?.names ?? state.server.model.sources.map(lastPart);
  if (others.length === 1) return `${first} and ${others[0]}`;
  return others.length ? `${first} and ${others.length} more` : first;
}

function sizeOf(model, { files, author }) {
  if (!model) return "";
  const { tokens = 0, passages = 0 } = author ? (model.authors.find(({ name }) => name === author) ?? {}) : model;
  const size = [counted(tokens, model.unit === "char" ? "letter" : "word"), counted(passages, "passage")];
  return (!files && state.server.about.is_sample ? ["Sample", ...size] : size).join(" · ");
}

const drawSource = whenChanged((source, model, { about }) => {
  $("#source-name").textContent = sourceName();
  $("#source-size").textContent = sizeOf(model, source);
  const warnings = model?.warnings.map((warning) => inPlainWords(warning, current)) ?? [];
  const leftOut = Object.entries(model?.left_out ?? {}).map(([reason, count]) => `${reason}: ${count.toLocaleString("en")}`);
  $("#left-out").hidden = !leftOut.length;
  $("#left-out ul").replaceChildren(...leftOut.map((line) => make("li", {}, inPlainWords(line, current))));
  if (model?.changedFile) warnings.push(`${model.changedFile} has changed on disk. To learn it as it is now, choose it again.`);
  $("#source-warnings").replaceChildren(...warnings.map((warning) => make("li", {}, warning)));

  const authors = model?.authors.map(({ name, passages }) => new Option(`${name} (${passages.toLocaleString("en")})`, name)) ?? [];
  if (source.author && !authors.some(({ value }) => value === source.author)) authors.push(new Option(source.author, source.author));
  $("#author").replaceChildren(new Option("Everyone", ""), ...authors);
  $("#author").value = source.author;
  $("#author-field").hidden = authors.length < 2 && !source.author;

  $("#reading").hidden = $("#restore").hidden = $("#add-files").hidden = !source.files;
  $("#restore").textContent = `Back to ${about.is_sample ? "the sample" : sourceName(SERVERS_OWN)}`;
  $("#download-model").hidden = !source.files && !about.may_download;
  $("#upload-limit").textContent = `, up to ${about.limits.max_upload.toLocaleString("en")} MB`;
});

const drawStage = whenChanged((stage) => ($("#stage").textContent = stage ? `${stage}…` : ""));

function drawProgress() {
  const isLearning = offered.isWaiting || learned.isWaiting;
  const { stage, done, total } = (isLearning && state.progress) || {};
  $("#source").classList.toggle("busy", isLearning);
  $("#progress").hidden = !isLearning;
  $("#cancel").hidden = !offered.isWaiting;
  drawStage(stage);
  if (done) Object.assign($("#progress progress"), { max: total, value: done });
  else $("#progress progress").removeAttribute("value");
}

onDraw(() => {
  drawSource(state.source, description(), state.server);
  drawProgress();
  $("#refused").hidden = !offered.problem;
  // A refused file may only need a column, an encoding or its private posts.
  $("#read-otherwise").hidden = !["BadSource", "BadOption"].includes(offered.problem?.kind);
  $("#read-otherwise").textContent = state.offer ? `Set reading options for ${state.offer.files.names[0]}` : "";
  $("#change-source").ariaExpanded = state.isSourceOpen;
});

/** A reading option is to blame if it is set and the message speaks of it. Otherwise the file is. */
const blame = ({ message }) => $$("#reading input").find(({ dataset }) => dataset.option in state.source.reading && message.includes(dataset.option));

// Learning is slow, so these wait for the end of the typing.
bindOptions($("#reading"), () => state.source.reading, (reading) => changeSource({ reading }), "change");
showProblems(current, () => learned.problem, blame);
showProblems($("#refused"), () => offered.problem);
showProblems(own, () => null);
bindText($("#pasted"), "pasted", { offer: null });
$("#pasted").addEventListener("input", ({ inputType }) => inputType === "insertFromPaste" && offerPasted());
$("#learn").onclick = offerPasted;
$("#author").onchange = ({ target }) => changeSource({ author: target.value });
$("#change-source").onclick = () => update({ isSourceOpen: !state.isSourceOpen });
$("#restore").onclick = () => {
  update({ source: SERVERS_OWN, offer: null });
  $("#source").focus();
};
$("#cancel").onclick = $("#dismiss").onclick = () => {
  update({ offer: null });
  $("#source").focus();
};
$("#read-otherwise").onclick = () => {
  update({ source: state.offer, offer: null });
  $("#reading").open = true;
  $("#reading summary").focus();
};
$("#download-model").onclick = () =>
  withModel(async (id, author) => {
    const name = modelFile();
    download(await call(`api/models/${id}/file?${new URLSearchParams(author && { author })}`, { as: "blob" }), name);
  }).catch((problem) => problem.kind === "NoSource" || fail(current, problem));

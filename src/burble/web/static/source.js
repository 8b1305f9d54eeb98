// The text that the page learns from, as a model on the server: its own, or an upload of the visitor's files.

import { Problem, call, upload } from "./api.js";
import { $ } from "./dom.js";
import { valuesOf } from "./fields.js";
import { changedOnDisk, filesOf } from "./files.js";
import { Query } from "./query.js";
import { draw, state, update } from "./state.js";

export const SERVERS_OWN = state.source;
let handedOver = null; // the model of an offer, which need not be learned again as the source

/** The reading options as the API takes them. What is to be left out is typed as text, and sent as a pattern for it. */
export function readingOf(source) {
  const { exclude, ...others } = valuesOf($("#reading"), source.reading);
  return exclude ? { ...others, exclude: exclude.map((text) => `(?i)${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`) } : others;
}

/** Whatever was made under another key is of another source. */
export function sourceKey() {
  const { files, reading, author } = state.source;
  return JSON.stringify([files?.id ?? state.server.about.fingerprint, reading, author]);
}

/** The visitor's files, learned. */
export const learned = new Query({
  request: () => state.source.files && { files: state.source.files, reading: readingOf(state.source) },
  async fetch({ files, reading }, signal) {
    const ready = handedOver;
    handedOver = null;
    return ready ?? { ...(await learn(files, reading, signal)), changedFile: await changedOnDisk(files) };
  },
  release,
});

/** New files take the place of the source only once they have been learned. */
export const offered = new Query({
  request: () => state.offer,
  async fetch(offer, signal) {
    handedOver = await learn(offer.files, readingOf(offer), signal);
    update({ source: offer, offer: null, isSourceOpen: false });
  },
});

async function learn(files, reading, signal) {
  const limit = state.server.about.limits.max_upload;
  if (files.size > limit * 2 ** 20) {
    throw new Problem({ error: "TooLarge", detail: `That is over this server’s limit of ${limit.toLocaleString("en")} MB. Choose a part of it.` });
  }
  const report = (progress) => {
    state.progress = progress;
    draw();
  };
  report({ stage: "Sending", done: 0 });
  return upload(await filesOf(files), reading, report, signal);
}

function release({ id }) {
  fetch(`api/models/${id}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** The server's description of the source; null while it is being learned, or if it cannot be. */
export const description = () => (state.source.files ? learned.result : state.server.model);

/** The same, once it has been learned. */
export async function currentModel() {
  await learned.current();
  if (description()) return description();
  if (learned.problem.isPassing) throw learned.problem;
  throw new Problem({ error: "NoSource", detail: "The text under “Learning from” could not be read, so there is nothing to work with." });
}

export const isList = ({ unit, passages, tokens }) => unit === "word" && passages >= 10 && tokens < 2 * passages;

/** Find out what the server has, at the start and after it may have restarted. */
export async function connect() {
  const about = await call("api/about");
  const model = { ...(await call(`api/models/${about.fingerprint}`)), id: about.fingerprint };
  const { files, author, speakers } = state.source;
  const isAuthorGone = !files && [author, ...speakers].some((chosen) => chosen && !model.authors.some(({ name }) => name === chosen));
  update({ server: { about, model }, source: isAuthorGone ? SERVERS_OWN : state.source });
}

/** Make a request of the source's model. If the server has lost it, to a restart or to other uploads, try once more. */
export async function withModel(request, signal) {
  const attempt = async () => {
    const { id } = await currentModel();
    signal?.throwIfAborted();
    return request(id, state.source.author || undefined).catch((problem) => Promise.reject(Object.assign(problem, { id })));
  };
  try {
    return await attempt();
  } catch (problem) {
    if (problem.kind !== "NoModel") throw problem;
    await connect();
    if (learned.result?.id === problem.id) learned.refresh();
    return attempt();
  }
}

/** Post to a route, for the source and its chosen author. */
export const ask = (route, body, signal, as) =>
  withModel((model, author) => call(`api/${route}`, { body: { ...body, model, author }, signal, as }), signal);

addEventListener("pagehide", () => learned.result && release(learned.result));

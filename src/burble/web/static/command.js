// The command line that gives the same result as a tab.

import { $, copies, lastPart, make } from "./dom.js";
import { readingOf } from "./source.js";
import { onDraw, state, whenChanged } from "./state.js";

export const PASTED = "pasted.txt";
export const IN_CHECKOUT = "Run it in burble’s folder.";
export const BESIDE_FILES = "Run it in the folder that has your files.";

/**
 * Show in a tab the command that `get` gives: its `name`, its `options`, its `source` as `sourceArguments` gives it,
 * and perhaps a last argument `text`, or `input` for standard input. `current` resolves to it once it is up to date.
 */
export function showCommand(panel, get, current) {
  const part = $("#command").content.firstElementChild.cloneNode(true);
  $(".repeat", panel).append(part);
  const show = whenChanged((command) => {
    part.hidden = !command?.source;
    // Each word is a box of its own, so that no line breaks inside a flag.
    const boxes = part.hidden ? [] : wordsOf(command).flatMap((word) => [" ", make("span", {}, word)]);
    $("code", part).replaceChildren(...boxes.slice(1));
    $(".hint", part).textContent = command?.source?.note ?? "";
  });
  onDraw(() => show(get()));
  copies($("button", part), async () => {
    const command = await current();
    return command && wordsOf(command).join(" ");
  });
}

function wordsOf({ name, options, source: { paths, reading }, text, input }) {
  const last = text === undefined ? [] : text.startsWith("-") ? ["--", text] : [text];
  const sources = paths.map((path) => (path.startsWith("-") ? `./${path}` : path));
  const words = [...state.server.about.command, name, ...sources, ...flags({ ...options, ...reading }), ...last];
  return [...(input === undefined ? [] : ["printf '%s\\n'", quoted(input), "|"]), ...words.map(quoted)];
}

function flags(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = name.length === 1 ? `-${name}` : `--${name.replaceAll("_", "-")}`;
    if (typeof value === "boolean") return [value ? flag : flag.replace("--", "--no-")];
    return [value ?? []].flat().flatMap((each) => [flag, String(each)]);
  });
}

const quoted = (word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A name for the downloaded model that no browser will change. */
export function modelFile() {
  const { files, author } = state.source;
  const stem = author || lastPart((files?.names ?? state.server.model.sources)[0] ?? "").replace(/\.\w+$/, "");
  return `${stem.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "model"}.burble`;
}

/** How a command names the source, and what must be done before it will run. Null if this visitor cannot have it. */
export const sourceArguments = () => filesArguments(state.source.author ? [state.source.author] : []) ?? modelArguments();

/** The same for a dialogue, whose command takes no weights. A downloaded model may lack some of its authors. */
export const argumentsForAuthors = (authors) => (state.source.files || !state.server.model.reading.weights ? filesArguments(authors) : null);

/** Null if no command could read the source's own files with the same result. */
function filesArguments(authors) {
  const { files } = state.source;
  const { about, model } = state.server;
  const asRead = files ? readingOf(state.source) : model.reading;
  // A command would pick out the authors first, and only then blend, sample or drop repeats.
  if (authors.length && (asRead.weights || asRead.sample || asRead.dedupe)) return null;
  const reading = authors.length ? { ...asRead, author: authors } : asRead;
  if (files) return { paths: files.names, reading, note: files.names.includes(PASTED) ? `Save your text as ${PASTED} first.` : BESIDE_FILES };
  if (!about.may_download || !model.sources.length || model.sources.includes("-")) return null;
  return { paths: model.sources, reading, note: about.is_sample ? IN_CHECKOUT : "Run it where the server was started." };
}

export const modelArguments = () =>
  state.source.files || state.server.about.may_download ? { paths: [modelFile()], note: "Download the model first." } : null;

// A tune to look at, play and download.

import { Problem, call, formOf } from "./api.js";
import { BESIDE_FILES, IN_CHECKOUT } from "./command.js";
import { $, counted, download } from "./dom.js";
import { fileSet, filesOf } from "./files.js";
import { Panel } from "./panel.js";
import { pianoRoll, quarters } from "./piano-roll.js";
import { fail } from "./problems.js";
import { onDraw, state, update } from "./state.js";

const FILE = "tune.mid";
const USUAL_BARS = 8;
const MAX_MB = 5; // of a request
let playing = null; // { tune, sound }

export const isMidi = ({ name }) => /\.(midi?|kar|rmi)$/i.test(name);
const isZip = (name) => /\.zip$/i.test(name);

export function takeTunes(given) {
  const files = given.filter((file) => isMidi(file) || isZip(file.name));
  const strays = given.filter((file) => !files.includes(file)).map(({ name }) => name);
  const refuse = (detail) => fail(panel.element, new Problem({ detail }));
  if (!files.length) return refuse(`${strays[0]} is not a MIDI file. A tune is learned from .mid files, or a zip of them.`);
  const tunes = { ...fileSet(files), strays };
  if (tunes.size > Math.min(MAX_MB, state.server.about.limits.max_upload) * 2 ** 20) return refuse("That is too much MIDI for this server. Choose fewer files.");
  update({ tunes });
}

async function compose({ tunes, options }, signal) {
  const tune = await call("api/tune", { body: formOf(tunes ? await filesOf(tunes) : [], options), signal });
  const names = tunes?.names ?? [];
  const learned = names.length > 1 ? counted(names.length, "file") : (names[0] ?? "the sample tunes");
  const strays = tunes?.strays.length ? ` Left out, as not MIDI: ${tunes.strays.join(", ")}.` : "";
  return {
    ...tune,
    note: `${counted(tune.bars, "bar")} of ${tune.metre.join("/")} in ${tune.key}, after ${learned}.${strays}`,
    command: { name: "music", options: { ...options, o: names.includes(FILE) ? `new-${FILE}` : FILE }, source: argumentsFor(names) },
  };
}

function argumentsFor(names) {
  if (!names.length) return { paths: ["examples/tunes.mid"], note: IN_CHECKOUT };
  const note = names.some(isZip) ? "Unpack each zip into a folder of its name first." : BESIDE_FILES;
  return { paths: names.map((name) => name.replace(/\.zip$/i, "")), note };
}

function play(tune) {
  const sound = new AudioContext();
  const quarter = 60 / tune.tempo;
  const voice = new OscillatorNode(sound, { type: "triangle" });
  const volume = new GainNode(sound, { gain: 0 });
  voice.connect(volume).connect(sound.destination);
  const begins = sound.currentTime + 0.1;
  for (const { pitch, start, duration } of tune.notes) {
    const at = begins + start * quarter;
    voice.frequency.setValueAtTime(440 * 2 ** ((pitch - 69) / 12), at);
    volume.gain.setTargetAtTime(0.25, at, 0.005).setTargetAtTime(0, at + 0.8 * duration * quarter, 0.02);
  }
  voice.onended = () => playing?.sound === sound && stop();
  voice.start();
  voice.stop(begins + quarters(tune) * quarter);
  const sweep = ["translateX(1px)", `translateX(${quarters(tune) + 1}px)`];
  panel.find(".playhead").animate({ transform: sweep }, { delay: 100, duration: 1000 * quarters(tune) * quarter });
  playing = { tune, sound };
  $("#play").textContent = "Stop";
}

function stop() {
  playing.sound.close();
  playing = null;
  panel.find(".playhead")?.getAnimations()[0]?.cancel();
  $("#play").textContent = "Play";
}

const panel = new Panel("tune", {
  request: (options) => ({ tunes: state.tunes, options: { bars: USUAL_BARS, ...options } }),
  source: () => state.tunes?.id ?? "sample",
  fetch: compose,
  show: (tune) => [pianoRoll(tune)],
});

onDraw(() => {
  // Only the tune in view can be heard, so Stop is never out of reach.
  if (playing && (playing.tune !== panel.query.result || state.tab !== "tune")) stop();
  $("#tune-note").textContent = panel.shown?.note ?? "";
  $("#sample-tunes").hidden = !state.tunes;
});

$("#play").onclick = async () => {
  if (playing) return stop();
  const tune = await panel.query.current();
  if (tune && !playing && state.tab === "tune") play(tune);
};
$("#download-tune").onclick = async () => {
  const tune = await panel.query.current();
  if (tune) download(new Blob([Uint8Array.from(atob(tune.midi), (byte) => byte.charCodeAt())], { type: "audio/midi" }), FILE);
};
$("#sample-tunes").onclick = () => {
  update({ tunes: null });
  $("#choose-midi").focus();
};

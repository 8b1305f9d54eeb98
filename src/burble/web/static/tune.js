// A tune to look at, play and download.

import { formOf, json } from "./api.js";
import { $, counted, download } from "./dom.js";
import { Panel } from "./panel.js";
import { IN_CHECKOUT, choosesFiles } from "./source.js";

const FILE = "tune.mid";
let files = [];
let tune = null;
let sound = null;

export function useTunes(given) {
  files = given;
  panel.run();
}

async function compose(signal) {
  stop();
  const { options } = panel;
  tune = await json("api/tune", { body: formOf(files, options), signal });
  panel.find(".result").replaceChildren(pianoRoll());
  const names = files.map((file) => file.name);
  const learned = names.length > 1 ? counted(names.length, "file") : (names[0] ?? "the sample tunes");
  $("#tune-note").textContent = `${counted(tune.bars, "bar")} of ${tune.metre.join("/")} in ${tune.key}, after ${learned}.`;
  $("#play").disabled = $("#download-tune").disabled = false;
  const source = names.length ? { sources: names, note: "" } : { sources: ["examples/tunes.mid"], note: IN_CHECKOUT };
  panel.showCommand("music", { ...options, o: names.includes(FILE) ? `new-${FILE}` : FILE }, source);
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const quarters = () => (tune.bars * 4 * tune.metre[0]) / tune.metre[1];

/** Time runs across in quarter notes, and pitch upwards in semitones. */
function pianoRoll() {
  const pitches = tune.notes.map(({ pitch }) => pitch);
  const [top, bottom] = [Math.max(...pitches) + 3, Math.min(...pitches) - 4];
  const [width, height] = [quarters(), top - bottom];
  const upright = (x, more) => shape("line", { x1: x, x2: x, y1: 0, y2: height, ...more });
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": `The tune’s ${tune.notes.length} notes` },
    ...Array.from({ length: tune.bars - 1 }, (_, bar) => upright(((bar + 1) * width) / tune.bars)),
    ...tune.notes.map(({ pitch, start, duration }) =>
      shape("rect", { x: start, y: top - pitch, width: Math.max(duration - 0.08, duration / 2), height: 1, rx: width / 300, ry: 0.3 }),
    ),
    upright(-1, { class: "playhead" }),
  );
}

function play() {
  sound = new AudioContext();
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
  voice.onended = stop;
  voice.start();
  voice.stop(begins + quarters() * quarter);
  const sweep = ["translateX(1px)", `translateX(${quarters() + 1}px)`];
  panel.find(".playhead").animate({ transform: sweep }, { delay: 100, duration: 1000 * quarters() * quarter });
  $("#play").textContent = "Stop";
}

function stop() {
  sound?.close();
  sound = null;
  panel.find(".playhead")?.getAnimations()[0]?.cancel();
  $("#play").textContent = "Play";
}

const panel = new Panel("tune", compose).followForm();
choosesFiles($("#choose-midi"), $("#midi"), useTunes);
$("#play").onclick = () => (sound ? stop() : play());
$("#download-tune").onclick = () => {
  const bytes = Uint8Array.from(atob(tune.midi), (byte) => byte.charCodeAt());
  download(new Blob([bytes], { type: "audio/midi" }), FILE);
};

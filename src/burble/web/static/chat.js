// A conversation with the model.

import { $, make } from "./dom.js";
import { Panel } from "./panel.js";
import { ask, sourceArguments, sourceEvents } from "./source.js";
import { stitched } from "./stitches.js";

const log = $("#conversation");
let message = null;

/** Answers the last message, or answers it again if the seed has been changed. */
async function answer(signal) {
  panel.find(".recipe").hidden = panel.find(".caption").hidden = message === null;
  if (message === null) return;
  const options = { seed: panel.seed };
  const { text } = await (await ask("reply", { message, ...options }, signal)).json();
  const bubble = make("div", { className: "answer" }, await stitched(text, signal));
  $(".answer:last-child", log)?.remove();
  add(bubble);
  panel.showCommand("chat", options, { ...sourceArguments(), input: message });
}

function add(bubble) {
  log.append(bubble);
  log.scrollTop = log.scrollHeight;
  panel.text = [...log.children].map((it) => (it.matches(".said") ? "> " : "") + it.textContent).join("\n");
}

const panel = new Panel("chat", answer);

panel.find("form").onsubmit = (event) => {
  event.preventDefault();
  if (!$("#message").value.trim()) return;
  message = $("#message").value.trim();
  event.target.reset();
  add(make("p", { className: "said", dir: "auto" }, message));
  panel.reseed();
  panel.run();
};

sourceEvents.addEventListener("change", () => {
  message = null;
  log.replaceChildren();
  panel.run();
});

// A conversation with the model. Each source has its own, and its messages are answered one at a time.

import { showCommand, sourceArguments } from "./command.js";
import { $, copies, make } from "./dom.js";
import { bindText, numberIn } from "./fields.js";
import { keepButton } from "./kept.js";
import { newSeed } from "./panel.js";
import { inPlainWords, showProblems } from "./problems.js";
import { Query } from "./query.js";
import { coloured, segmented } from "./runs.js";
import { ask, sourceKey } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const CHATS_SAVED = 10;
const NO_TURNS = [];
const panel = $("#chat");
const log = $("#conversation");
let bubbles = new Map(); // of each turn, so that a screen reader hears only the new ones

/** Each has a `message` and a `seed`, and later an `answer` or a `refusal`. */
const turns = () => state.chats[sourceKey()] ?? NO_TURNS;

function setTurns(next, more = {}) {
  const others = Object.entries(state.chats).filter(([key]) => key !== sourceKey());
  update({ chats: Object.fromEntries([...others, [sourceKey(), next]].slice(-CHATS_SAVED)), ...more });
}

const reply = new Query({
  request() {
    const at = turns().findIndex(({ answer, refusal }) => !answer && !refusal);
    return at < 0 ? null : { source: sourceKey(), at, ...turns()[at] };
  },
  async fetch({ at, message, seed }, signal) {
    const outcome = await answerTo(message, seed, signal).catch((problem) => {
      if (problem.isPassing) throw problem;
      return { refusal: problem.message }; // so that it does not hold up the messages after it
    });
    signal.throwIfAborted();
    setTurns(turns().with(at, { message, seed, ...outcome }));
  },
});

async function answerTo(message, seed, signal) {
  const { text } = await ask("reply", { message, seed: numberIn(seed) }, signal);
  return { answer: (await segmented([text], signal))[0] };
}

function bubblesOf(turn) {
  const { message, answer, refusal } = turn;
  let response = make("p", { className: "waiting", role: "img", ariaLabel: "Waiting for the answer" }, "…");
  if (answer) response = make("div", { className: "answer" }, coloured(answer), keepButton(answer.text));
  if (refusal) response = make("p", { className: "problem", role: "alert" }, inPlainWords(refusal, panel));
  return make("div", { className: "turn" }, make("p", { className: "said", dir: "auto" }, message), response);
}

function commandFor(turn) {
  return turn?.answer && { name: "chat", options: { seed: numberIn(turn.seed) }, source: sourceArguments(), input: turn.message };
}

let command = null;

const drawTurns = whenChanged((all) => {
  bubbles = new Map(all.map((turn) => [turn, bubbles.get(turn) ?? bubblesOf(turn)]));
  const wanted = [...bubbles.values()];
  for (const old of [...log.children]) if (!wanted.includes(old)) old.remove();
  wanted.forEach((element, at) => element.isConnected || log.insertBefore(element, log.children[at]));
  $(".repeat", panel).hidden = $(".caption", panel).hidden = !all.length;
  if (all.length && $("#chat-seed").value !== all.at(-1).seed) $("#chat-seed").value = all.at(-1).seed;
  command = commandFor(all.at(-1));
});

const scrollToEnd = whenChanged(() => (log.scrollTop = log.scrollHeight));

onDraw(() => {
  drawTurns(turns());
  queueMicrotask(() => scrollToEnd(turns(), state.tab)); // once the tab is shown
  panel.classList.toggle("busy", reply.isWaiting);
});
showProblems(panel, () => reply.problem);
showCommand(panel, () => command, () => reply.current().then(() => command));
bindText($("#chat-message"), "message");

copies($("[data-copies]", panel), async () => {
  await reply.current();
  return turns().flatMap(({ message, answer }) => [`> ${message}`, ...(answer ? [answer.text] : [])]).join("\n");
});
$("form", panel).onsubmit = (event) => {
  event.preventDefault();
  if (state.message.trim()) setTurns([...turns(), { message: state.message.trim(), seed: newSeed() }], { message: "" });
};
$("#chat-seed").oninput = ({ target }) => setTurns(turns().with(-1, { message: turns().at(-1).message, seed: target.value }), { isTyping: true });
$("#clear-chat").onclick = () => {
  setTurns(NO_TURNS);
  $("#chat-message").focus();
};

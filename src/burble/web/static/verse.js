// Poems in the words of the main text.

import { $, announce, make } from "./dom.js";
import { Panel } from "./panel.js";
import { ask } from "./source.js";

async function compose(signal) {
  const { options } = panel;
  const { text } = await (await ask("poem", options, signal)).json();
  panel.find(".result").replaceChildren(make("p", {}, text));
  panel.text = text;
  panel.showCommand("poem", options);
  announce(text);
}

const panel = new Panel("verse", compose).followForm().followSource();
$("#own-form").onclick = () => (panel.find("details").open = true);

// Poems in the words of the main text.

import { Problem } from "./api.js";
import { sourceArguments } from "./command.js";
import { $$, make } from "./dom.js";
import { keepButton } from "./kept.js";
import { Panel } from "./panel.js";
import { ask } from "./source.js";
import { onDraw } from "./state.js";

const USUAL_FORM = "haiku";
const USUAL_ACROSTIC = "burble";

/** Each form takes only the fields that are shown with it. */
function optionsOf({ form = USUAL_FORM, seed, acrostic, ...shape }) {
  if (form === "acrostic") return { acrostic: acrostic ?? USUAL_ACROSTIC, seed };
  return form === "other" ? { ...shape, acrostic, seed } : { form, seed };
}

async function compose(options, signal) {
  if (Object.entries(options).every(([name, value]) => name === "seed" || value === undefined)) {
    throw new Problem({ detail: "Give your form a rhyme scheme, syllables or a metre." });
  }
  const { text } = await ask("poem", options, signal);
  return { text, summary: text, command: { name: "poem", options, source: sourceArguments() } };
}

// Before the panel's own view, which puts a problem only beside a field that is shown.
onDraw(() => {
  const form = panel.typed.form ?? USUAL_FORM;
  for (const field of $$("[data-forms]", panel.element)) field.hidden = !field.dataset.forms.split(" ").includes(form);
  panel.find("[data-option=acrostic]").placeholder = form === "acrostic" ? USUAL_ACROSTIC : "A word to spell";
});

const panel = new Panel("verse", {
  request: optionsOf,
  fetch: compose,
  show: ({ text }) => [make("p", {}, text), keepButton(text)],
});

// Show a problem in the page's own words, beside the control that is to blame.

import { $, make } from "./dom.js";
import { controlFor } from "./fields.js";
import { onDraw, state, update, whenChanged } from "./state.js";

let problemsShown = 0;

/** Show in a part of the page whatever problem `get` gives, for as long as it gives it. `blame` may choose the control. */
export function showProblems(part, get, blame = () => null) {
  let remove = () => {};
  const show = whenChanged((detail, control) => {
    remove();
    remove = detail ? added(part, detail, control) : () => {};
  });
  onDraw(() => {
    const problem = state.failure?.part === part ? state.failure.problem : get();
    show(problem?.message, problem && (blame(problem) ?? controlFor(problem.option, part)));
  });
}

/** For something that is done once, and so has no query to hold its problem. */
export const fail = (part, problem) => update({ failure: { part, problem } });

function added(part, detail, control) {
  const id = `problem-${++problemsShown}`;
  const message = make("p", { id, className: "problem", role: "alert" }, inPlainWords(detail, part));
  const field = control?.closest(".field");
  if (field?.parentElement.matches(".fields")) field.after(message); // as a row of the grid, since a field is narrow
  else (field ?? $("[data-otherwise]", part) ?? part).append(message);
  control?.closest("details")?.setAttribute("open", "");
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-describedby", id);
  return () => {
    message.remove();
    control?.removeAttribute("aria-invalid");
    control?.removeAttribute("aria-describedby");
  };
}

// The first alternatives skip what the user typed, which the server quotes.
const OPTION = /(?<!\w)'[^']*'|"[^"]*"|(?<![\w./-])(--|`)?([a-z]+(?:[_-][a-z]+)*)\b(?![./:]\S)(=True|=False|=|`)?/g;

/** The server speaks of options as the library does. Here max_copy=1 is “Copy limit” set to 1. */
export function inPlainWords(message, part) {
  const labelOf = (name) => {
    const option = name.replaceAll("-", "_");
    const isReadable = state.source.files || state.offer; // so the reading options are within reach
    const control = controlFor(option, part) ?? (isReadable && $(`#reading [data-option="${option}"]`));
    return control && control.type !== "radio" && control.labels[0]?.textContent.trim();
  };
  const namesMissingOption = (text) =>
    [...text.matchAll(OPTION)].some(([, before, name, after]) => name && before !== "--" && after && !labelOf(name));
  const [cause, ...advice] = message.split(/(?<=\.) (?=[A-Z])/);
  return [cause, ...advice.map((sentence) => withoutClauses(sentence, namesMissingOption))]
    .filter(Boolean)
    .join(" ")
    .replace(OPTION, (all, before, name, after, at) => {
      const isMarked = name && (before || after || name.includes("_") || at === 0);
      if (!isMarked || !labelOf(name)) return all;
      return `“${labelOf(name)}”${{ "=False": " off", "=": " set to " }[after] ?? ""}`;
    })
    .replace(/^Impossible: (.)/, (_, letter) => letter.toUpperCase())
    .replace(/^(The search ran o|O)ut of budget/, "burble gave up looking")
    .replace(/\bthe metre ([01]+)/, (_, beats) => `the rhythm ${[...beats].map((beat) => ["da", "DUM"][beat]).join("-")}`);
}

/** A sentence of advice, such as "Try a, or b, or c.", less the choices that are unwanted. */
function withoutClauses(sentence, isUnwanted) {
  if (!isUnwanted(sentence)) return sentence;
  const [, verb = "", rest] = sentence.match(/^(Try )?(.*?)\.?$/s);
  const text = verb + rest.split(/, or |, (?=lower `)/).filter((clause) => !isUnwanted(clause)).join(", or ");
  return text === verb ? "" : `${text[0].toUpperCase()}${text.slice(1)}.`;
}

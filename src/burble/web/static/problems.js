// Run a piece of work for a part of the page, and show its failure beside the control that is to blame.

import { Problem } from "./api.js";
import { $, $$, make } from "./dom.js";

const running = new WeakMap();
let problemsShown = 0;

/** Starting work stops any earlier work in the same part. `blame` may choose the control for a problem. */
export async function attempt(part, work, blame = () => null) {
  cancel(part);
  const controller = new AbortController();
  running.set(part, controller);
  part.classList.add("busy");
  let problem = null;
  try {
    await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) return;
    if (!(error instanceof Problem)) reportError(error);
    problem = error;
  }
  if (controller.signal.aborted) return;
  clear(part);
  part.classList.remove("busy");
  part.classList.toggle("failed", Boolean(problem));
  if (problem) show(part, problem, blame(problem) ?? controlNamed(problem.option, part));
}

export function cancel(part) {
  running.get(part)?.abort();
  part.classList.remove("busy");
}

function clear(part) {
  for (const message of $$(".problem", part)) message.remove();
  for (const control of $$("[aria-invalid]", part)) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

function show(part, problem, control) {
  const id = `problem-${++problemsShown}`;
  const message = make("p", { id, className: "problem", role: "alert" }, inPlainWords(problem.message, part));
  (control?.closest(".field") ?? $("[data-otherwise]", part) ?? part).append(message);
  control?.closest("details")?.setAttribute("open", "");
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-describedby", id);
}

const controlNamed = (name, part) => $$("[name]", part).find((control) => control.name === name);

/** Call each option by its label: max_copy=1 is “Copy limit” set to 1. What the user typed, in quotes, is left alone. */
export function inPlainWords(message, part) {
  const option = /(?<!\w)'[^']*'|"[^"]*"|(--|`)?\b([a-z]+(?:[_-][a-z]+)*)\b(=True|=False|=|`)?/g;
  const plain = message.replace(option, (all, before, name, after, at) => {
    const control = name && controlNamed(name.replaceAll("-", "_"), part);
    const isMarked = before || after || name?.includes("_") || at === 0;
    if (!control?.labels?.length || !isMarked || control.type === "radio") return all;
    return `“${control.labels[0].textContent.trim()}”${{ "=False": " off", "=": " set to " }[after] ?? ""}`;
  });
  return plain
    .replace(/, or (?:[a-z_]+=|lower `)[^.]*\.$/, ".") // advice about an option that this part has no control for
    .replace(/^Impossible: (.)/, (_, letter) => letter.toUpperCase())
    .replace(/^(The search ran o|O)ut of budget/, "burble gave up looking");
}

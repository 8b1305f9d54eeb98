// Tie controls to the state. Each names its option in data-option: a `name` or `id` such as "contains" would hide
// the form's own property of that name.

import { $, $$, make } from "./dom.js";
import { onDraw, state, update, whenChanged } from "./state.js";

const controlsIn = (container) => $$("[data-option]", container);
const isTextBox = (control) => ["text", "textarea"].includes(control.type);

/** A box that is one entry of the state. */
export function bindText(box, name, more = {}) {
  box.addEventListener("input", () => update({ [name]: box.value, ...more }));
  onDraw(() => void (box.value !== state[name] && (box.value = state[name])));
}

/**
 * `get` gives what has been typed or chosen, by option, and `set` takes the next such object and whether it is
 * being typed. A control that is left as the page came has no entry.
 */
export function bindOptions(container, get, set, event = "input") {
  for (const control of controlsIn(container)) {
    const { option } = control.dataset;
    control.addEventListener(event, () => {
      const { [option]: _, ...others } = get();
      const value = control.type === "checkbox" ? (control.checked ? "on" : "") : control.value;
      const isDefault = !value || (control.type === "radio" ? control.defaultChecked : control.type === "range" && value === control.defaultValue);
      set(isDefault ? others : { ...others, [option]: value }, event === "input" && isTextBox(control));
    });
    // The end of the typing need not wait for the pause.
    control.addEventListener("change", () => state.isTyping && update());
    const show = whenChanged((value) => showValue(control, value));
    onDraw(() => show(get()[option]));
  }
}

function showValue(control, value) {
  if (control.type === "checkbox") control.checked = Boolean(value);
  else if (control.type === "radio") control.checked = value === undefined ? control.defaultChecked : value === control.value;
  else if (control.value !== (value ??= control.defaultValue ?? "")) control.value = value;
  if ("list" in control.dataset) showItems(control, itemsIn(value));
}

/** "walrus inspector" is one phrase, where the visitor may have meant two words. */
function showItems(control, items) {
  const parts = items.flatMap((item) => [make("bdi", { className: "badge" }, item), " "]);
  if (items.some((item) => /\s/.test(item))) parts.push("Words without a comma between them are one phrase.");
  $(".items", control.closest(".field")).replaceChildren(...parts);
}

/** The options as the API takes them. A slip is sent as typed, for the server to explain. */
export function valuesOf(container, typed) {
  const values = {};
  for (const control of controlsIn(container)) {
    const { option } = control.dataset;
    const text = typed[option]?.trim();
    if (!text) continue;
    if (control.type === "checkbox") values[option] = true;
    else if ("json" in control.dataset) values[option] = JSON.parse(text);
    else if ("list" in control.dataset) values[option] = itemsIn(text);
    else values[option] = control.inputMode ? numberIn(text, control.inputMode) : text;
  }
  return values;
}

const itemsIn = (text) => text.split(/[,，、،]/).map((item) => item.trim()).filter(Boolean);

export function numberIn(text, mode = "numeric") {
  const number = Number(mode === "decimal" ? text.replace(",", ".") : text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : text;
}

/** Of some pairs of option and value from outside the page, those that its controls can show. */
export function accepted(container, pairs) {
  const canShow = (control, value) => {
    if (control.type === "checkbox") return value === "on";
    if (control.type === "radio") return value === control.value;
    if (control.type === "range") return /^\d$/.test(value) && value <= control.max;
    return !control.options || [...control.options].some((option) => option.value === value);
  };
  const controls = controlsIn(container);
  return Object.fromEntries([...pairs].filter(([option, value]) => controls.some((it) => it.dataset.option === option && canShow(it, value))));
}

/** The control in view that sets an option of the API. */
export const controlFor = (option, container) =>
  controlsIn(container).find((control) => {
    const names = [control.dataset.option, ...(control.dataset.also?.split(" ") ?? [])];
    return names.includes(option) && !control.closest("[hidden]:not([role=tabpanel])");
  });

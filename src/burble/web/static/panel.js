// A tab that turns its options into one result: it ties the fields, the query, the problem and the command together.

import { showCommand } from "./command.js";
import { $, $$, announce, copies } from "./dom.js";
import { bindOptions, valuesOf } from "./fields.js";
import { showProblems } from "./problems.js";
import { Query } from "./query.js";
import { sourceKey } from "./source.js";
import { onDraw, state, update, whenChanged } from "./state.js";

export const newSeed = () => String(Math.floor(Math.random() * 1e6));

export class Panel {
  /** The result in view. While the next is on its way that is the last one, dimmed, so that the page does not jump. */
  #shown = null;
  #shownSource = null;

  /**
   * `request` is given the options, and `fetch` is as for a Query. A result has its `command`, its `text` to copy,
   * and whatever else `show` needs, which gives the elements for it. `source` tells what it was learned from.
   */
  constructor(id, { request = (options) => options, fetch, show, blame, source = sourceKey }) {
    this.id = id;
    this.element = $(`#${id}`);
    this.query = new Query({
      request: () => ({ source: source(), given: request(this.options) }),
      fetch: ({ given }, signal) => fetch(given, signal),
      isActive: () => state.tab === id,
    });
    const drawResult = whenChanged((result) => this.#drawResult(result, show));
    onDraw(() => {
      const { result, problem, isWaiting } = this.query;
      if (result || problem || this.#shownSource !== source()) [this.#shown, this.#shownSource] = [result, source()];
      this.element.classList.toggle("busy", isWaiting && state.tab === id);
      this.element.classList.toggle("failed", Boolean(problem));
      drawResult(this.#shown);
    });
    bindOptions(this.element, () => this.typed, (typed, isTyping) => this.setOptions(typed, { isTyping }));
    showProblems(this.element, () => this.query.problem, blame);
    showCommand(this.element, () => this.#shown?.command, async () => (await this.query.current())?.command);
    this.#listen();
  }

  find(selector) {
    return $(selector, this.element);
  }

  get shown() {
    return this.#shown;
  }

  get typed() {
    return state.options[this.id] ?? {};
  }

  get options() {
    const options = valuesOf(this.element, this.typed);
    return this.find("[data-option=seed]") ? { ...options, seed: options.seed ?? 0 } : options;
  }

  setOptions(typed, more = {}) {
    update({ options: { ...state.options, [this.id]: typed }, ...more });
  }

  #drawResult(result, show) {
    const area = this.find(".result");
    const focused = [...area.children].indexOf(document.activeElement);
    area.replaceChildren(...(result ? show(result) : []));
    area.children[focused]?.focus();
    if (result?.summary) announce(result.summary);
  }

  #listen() {
    const area = this.find(".result");
    // Nothing in a result that is out of date can be kept, copied or explored.
    area.addEventListener("click", (event) => this.query.result || event.stopPropagation(), { capture: true });
    const copy = this.find("[data-copies]");
    if (copy) copies(copy, async () => (await this.query.current())?.text);
    // A changed option keeps the seed, so that its effect can be seen. The main button takes a new one.
    this.find(".primary")?.addEventListener("click", async () => {
      this.setOptions({ ...this.typed, seed: newSeed() });
      await this.query.current();
      if (area.getBoundingClientRect().top > innerHeight - 80) area.scrollIntoView({ block: "nearest" });
    });
    const badge = this.find("summary .badge");
    if (!badge) return;
    const further = $$("details [data-option]", this.element).map(({ dataset }) => dataset.option);
    onDraw(() => {
      const count = further.filter((option) => option in this.typed).length;
      Object.assign(badge, { hidden: !count, textContent: `${count} set` });
    });
    this.find(".clear-options").onclick = () =>
      this.setOptions(Object.fromEntries(Object.entries(this.typed).filter(([option]) => !further.includes(option))));
  }
}

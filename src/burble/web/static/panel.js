// What the tabs share: a seed, the command line that gives the same result, and running only while in view.

import { $, copies, make, valuesOf } from "./dom.js";
import { attempt } from "./problems.js";
import { sourceArguments, sourceEvents } from "./source.js";

export class Panel {
  /** The result as plain text, for the copy button. */
  text = "";
  #isStale = true;

  /** `work` is given a signal that tells it to stop, and fills the panel. */
  constructor(id, work, blame) {
    this.element = $(`#${id}`);
    this.element.append($("#recipe").content.cloneNode(true));
    this.run = () => {
      this.#isStale = this.element.hidden;
      return this.#isStale ? null : attempt(this.element, work, blame);
    };
    this.element.addEventListener("shown", () => this.#isStale && this.run());
    copies(this.find("[data-copies=command]"), () => this.find("code").textContent);
    const copyResult = this.find("[data-copies=result]");
    if (copyResult) copies(copyResult, () => this.text);
    this.find(".seed").onchange = this.run;
    this.reseed();
  }

  find(selector) {
    return $(selector, this.element);
  }

  reseed() {
    this.find("[name=seed]").value = Math.floor(Math.random() * 1e6);
  }

  get seed() {
    if (!this.find("[name=seed]").value.trim()) this.reseed();
    return valuesOf(this.find(".seed")).seed;
  }

  get options() {
    return { ...valuesOf(this.find("form")), seed: this.seed };
  }

  /** A changed option keeps the seed, so that its effect can be seen. The form's button takes a new one. */
  followForm() {
    const form = this.find("form");
    form.onchange = this.run;
    // Enter in a field clicks the button too, but with no pointer and no focus.
    $(".primary", form).onclick = ({ detail, target }) => void ((detail || target.matches(":focus")) && this.reseed());
    form.onsubmit = (event) => {
      event.preventDefault();
      this.run();
    };
    return this;
  }

  followSource() {
    sourceEvents.addEventListener("change", this.run);
    return this;
  }

  /** `text` is a last argument, and `input` a line for standard input. */
  showCommand(command, options, { sources, reading, note, text, input } = sourceArguments()) {
    const paths = sources.map((path) => (/^-./.test(path) ? `./${path}` : path));
    const last = text === undefined ? [] : text.startsWith("-") ? ["--", text] : [text];
    const words = ["burble", command, ...paths, ...flags({ ...options, ...reading }), ...last];
    const pipe = input === undefined ? [] : ["printf '%s\\n'", quoted(input), "|"];
    // Each word is a box of its own, so that no line breaks inside a flag.
    const boxes = [...pipe, ...words.map(quoted)].flatMap((word) => [" ", make("span", {}, word)]);
    this.find("code").replaceChildren(...boxes.slice(1));
    this.find(".command .hint").textContent = note;
  }
}

function flags(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = name.length === 1 ? `-${name}` : `--${name.replaceAll("_", "-")}`;
    if (typeof value === "boolean") return [value ? flag : flag.replace("--", "--no-")];
    return [value ?? []].flat().flatMap((each) => [flag, String(each)]);
  });
}

const quoted = (word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

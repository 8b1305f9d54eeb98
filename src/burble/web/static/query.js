// Something that the server works out from the state.
//
// When the state calls for another request, the result is dropped at once, and so is any answer still on its way.
// So `result` and `problem` are always those of the present state.

import { Problem } from "./api.js";
import { draw, onDraw, state, update } from "./state.js";

const TYPING_PAUSE_MS = 300;
const RETRY_MS = 2000;
const queries = [];
const waiting = [];

export class Query {
  result = null;
  problem = null;
  #parts;
  #request = null;
  #controller = null;
  #timer = null;

  /**
   * `request` picks from the state all that the answer depends on, as JSON; null asks for nothing.
   * `fetch` is given that and an AbortSignal. It is put off until `isActive`. `release` is given a dropped result.
   */
  constructor({ request, fetch, isActive = () => true, release = () => {} }) {
    this.#parts = { request, fetch, isActive, release };
    queries.push(this);
  }

  get isWaiting() {
    return this.#request !== null && !this.result && !this.problem;
  }

  /** The result for the present state, once it has come; null if there is none. Controls act on this. */
  async current() {
    if (this.isWaiting && state.isTyping) update();
    while (this.isWaiting) await new Promise((resolve) => waiting.push(resolve));
    return this.result;
  }

  refresh() {
    this.#drop();
    draw();
  }

  #follow() {
    const request = this.#parts.request();
    if (JSON.stringify(request) === JSON.stringify(this.#request)) return;
    this.#drop();
    this.#request = request;
  }

  #drop() {
    this.#controller?.abort();
    clearTimeout(this.#timer);
    if (this.result) this.#parts.release(this.result);
    this.result = this.problem = this.#controller = this.#timer = null;
  }

  #schedule() {
    if (!this.isWaiting || this.#controller || !this.#parts.isActive()) return;
    if (state.isTyping) this.#timer ??= setTimeout(() => this.#start(), TYPING_PAUSE_MS);
    else this.#start();
  }

  async #start() {
    clearTimeout(this.#timer);
    const { signal } = (this.#controller = new AbortController());
    let [result, problem] = [null, null];
    try {
      result = await this.#parts.fetch(this.#request, signal);
    } catch (error) {
      problem = error;
    }
    if (signal.aborted) return void (result && this.#parts.release(result));
    if (problem && !(problem instanceof Problem)) reportError(problem);
    if (problem?.isPassing) this.#timer = setTimeout(() => this.#start(), RETRY_MS);
    Object.assign(this, { result, problem });
    draw();
  }

  static {
    onDraw(() => {
      for (const query of queries) query.#follow();
      for (const query of queries) query.#schedule();
      for (const resolve of waiting.splice(0)) resolve();
    });
  }
}

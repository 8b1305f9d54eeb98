// Calls to the server. Whatever goes wrong is thrown as a Problem.

export class Problem extends Error {
  constructor({ detail, error = "", option = null }) {
    super(detail);
    Object.assign(this, { kind: error, option });
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return ["Unreachable", "Busy"].includes(this.kind);
  }
}

const unreachable = () =>
  new Problem({ error: "Unreachable", detail: "The server does not answer. Is burble serve still running? The page will keep trying." });

function problemIn(text, status) {
  try {
    return new Problem(JSON.parse(text));
  } catch {
    // A proxy answers so for a server that is down.
    return [502, 503].includes(status) ? unreachable() : new Problem({ detail: `The server answered with error ${status}.` });
  }
}

/** Resolves to the answer's body, read `as` "json", "text" or "blob". */
export async function call(path, { body, as = "json", ...init } = {}) {
  if (body instanceof FormData) Object.assign(init, { method: "POST", body });
  else if (body) Object.assign(init, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  try {
    const response = await fetch(path, init);
    if (!response.ok) throw problemIn(await response.text(), response.status);
    return await response[as]();
  } catch (error) {
    throw error instanceof Problem ? error : unreachable();
  }
}

export function formOf(files, fields = {}) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  for (const [name, value] of Object.entries(fields)) for (const each of [value].flat()) form.append(name, each);
  return form;
}

/** Resolves to the model. `report` is given a stage, and how much of it is done of how much. */
export function upload(files, reading, report, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
    const lastEvent = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
    request.open("POST", "api/models");
    request.setRequestHeader("Accept", "application/x-ndjson");
    request.upload.onprogress = ({ loaded, total }) => report({ stage: "Sending", done: loaded, total });
    request.onprogress = () => request.status === 200 && lastEvent().stage && report(lastEvent());
    request.onerror = request.onabort = () => reject(unreachable());
    request.onload = () => {
      if (request.status !== 200) return reject(problemIn(request.responseText, request.status));
      const event = lastEvent();
      if (event.id) resolve(event);
      else reject(event.error ? new Problem(event) : unreachable());
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(formOf(files, reading));
  });
}

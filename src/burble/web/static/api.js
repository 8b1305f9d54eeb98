// Calls to the server. Whatever goes wrong is thrown as a Problem.

export class Problem extends Error {
  constructor({ detail, error = "", option = null }) {
    super(detail);
    Object.assign(this, { kind: error, option });
  }
}

const unreachable = () => new Problem({ detail: "The server does not answer. Is burble serve still running?" });

function problemIn(text, status) {
  try {
    return new Problem(JSON.parse(text));
  } catch {
    return new Problem({ detail: `The server answered with error ${status}.` });
  }
}

export async function call(path, { body, ...init } = {}) {
  if (body instanceof FormData) Object.assign(init, { method: "POST", body });
  else if (body) Object.assign(init, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
  const response = await fetch(path, init).catch((error) => {
    throw error.name === "AbortError" ? error : unreachable();
  });
  if (!response.ok) throw problemIn(await response.text(), response.status);
  return response;
}

export const json = async (path, init) => (await call(path, init)).json();

export function formOf(files, fields) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

/** Resolves to the model. `report` is given a stage, and how much of it is done of how much. */
export function upload(files, reading, report, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot tell how much has been sent
    const lastEvent = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
    request.open("POST", "api/models");
    request.setRequestHeader("Accept", "application/x-ndjson");
    request.upload.onprogress = ({ loaded, total }) => report({ stage: "Sending", done: loaded, total });
    request.onprogress = () => request.status === 200 && lastEvent().stage && report(lastEvent());
    request.onerror = () => reject(new Problem({ detail: "That could not be sent. If it is a folder, zip it first. If not, is burble serve still running?" }));
    request.onabort = () => reject(signal.reason);
    request.onload = () => {
      if (request.status !== 200) return reject(problemIn(request.responseText, request.status));
      const event = lastEvent();
      return event.error ? reject(new Problem(event)) : resolve(event);
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(formOf(files, reading));
  });
}

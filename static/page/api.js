// Requests to the server. Whatever goes wrong is thrown as a Problem, unless the caller aborted.

import { askForKey, currentKey } from "./key.js";
import { Problem } from "./problem.js";
import { setup } from "./setup.js";

const JSON_TYPE = "application/json";
const LINES_TYPE = "application/x-ndjson";

/** Posts fields and gives the JSON reply. */
export async function ask(path, fields, signal) {
  const response = await post(path, fields, JSON_TYPE, signal);
  return overNetwork(response.json(), signal);
}

/** Posts fields and yields the reply's lines, in the batches in which they arrive. */
export async function* stream(path, fields, signal) {
  const response = await post(path, fields, LINES_TYPE, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let complete = false;
  for (;;) {
    const { done, value } = await overNetwork(reader.read(), signal);
    if (done) break;
    const texts = (unfinished + value).split("\n");
    unfinished = texts.pop();
    const lines = texts.filter(Boolean).map((text) => JSON.parse(text));
    yield lines.filter((line) => !line.error);
    if (lines.at(-1)?.error) throw Problem.reported(lines.at(-1));
    complete ||= lines.some((line) => line.done);
  }
  if (!complete) throw new Problem("unreachable");
}

async function post(path, fields, type, signal) {
  // In the body, because a proxy's own sign-on may be using the Authorization header.
  const key = currentKey();
  if (setup.needsKey && !key) throw askForKey();
  const { body, headers } = encode({ ...fields, api_key: key });
  const request = { method: "POST", body, headers: { ...headers, Accept: type }, signal };
  const response = await overNetwork(fetch(path, { ...request, redirect: "manual" }), signal);
  if (response.ok && response.headers.get("Content-Type")?.startsWith(type)) return response;

  const source = setup.models.find((model) => model.name === fields.model)?.source;
  const problem = await Problem.of(response, { language: setup.languages[source] });
  signal?.throwIfAborted();
  throw problem.kind === "key_required" ? askForKey() : problem;
}

function encode(fields) {
  if (!fields.file) return { body: JSON.stringify(fields), headers: { "Content-Type": JSON_TYPE } };
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    body.append(name, typeof value === "string" || name === "file" ? value : JSON.stringify(value));
  }
  return { body };
}

/** What arrives after an abort is dropped here, so an older reply never reaches the page. */
async function overNetwork(promise, signal) {
  try {
    return await promise;
  } catch {
    throw new Problem("unreachable");
  } finally {
    signal?.throwIfAborted();
  }
}

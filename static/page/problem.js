// Everything that can stop a request, in the interface's words.

import { say } from "./setup.js";

// A proxy answers these itself, with a page where Enface would give a code.
const BY_STATUS = {
  413: "too_large",
  429: "busy",
  502: "unreachable",
  503: "unreachable",
  504: "unreachable",
};
const KNOWN_CODES = ["starting", "busy", "wrong_language", "key_required"];
const USUAL_WAIT_SECONDS = 2;

export class Problem extends Error {
  /** `kind` is also the name of its message. */
  constructor(kind, values = {}) {
    super(say(kind, values));
    this.kind = kind;
    /** Set if it should pass without help. */
    this.retryInMs = ["starting", "busy"].includes(kind) ? USUAL_WAIT_SECONDS * 1000 : 0;
  }

  static from(error) {
    return error instanceof Problem ? error : new Problem("failed", { reason: error.message });
  }

  /** From Enface's own error shape. */
  static reported({ error, code }, values) {
    return new Problem(KNOWN_CODES.includes(code) ? code : "failed", { ...values, reason: error });
  }

  /** From a response that is not the one asked for. */
  static async of(response, values) {
    const reply = await response.json().catch(() => null);
    const ours = typeof reply?.error === "string" && reply.code && response.status !== 401;
    const problem = ours ? Problem.reported(reply, values) : fromProxy(response.status);
    const seconds = Number(response.headers.get("Retry-After"));
    if (problem.retryInMs && seconds > 0) problem.retryInMs = seconds * 1000;
    return problem;
  }
}

function fromProxy(status) {
  if (status in BY_STATUS) return new Problem(BY_STATUS[status]);
  // A redirect that we did not follow has the status 0.
  if (status < 400 || status === 401 || status === 403) return new Problem("signed_out");
  return new Problem("failed", { reason: `HTTP ${status}` });
}

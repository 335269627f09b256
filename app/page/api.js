// Requests to the server. If the server refuses one, the promise rejects with the server's error message.
// Like all the page's URLs they are relative, so that a proxy can put the page under any path.
import { html } from "./dom.js";

/** @typedef {Record<string, string | number>} Query */

const LONGEST_WAIT = 20_000;

// The server answered with an error status. A plain Error means that it did not answer.
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} [options]
 */
export async function request(route, query, options) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const signal = AbortSignal.timeout(LONGEST_WAIT);
  const response = await fetch(`api/${route}?${search}`, { signal, ...options }).catch(() => {
    throw new Error("The server does not answer. Is antibase serve still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error ?? `The server refused the request, with status ${response.status}.`);
}

/**
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @returns {Promise<T>}
 */
export async function get(route, query = {}) {
  return (await request(route, query)).json();
}

/**
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @param {Blob} [body]
 * @returns {Promise<T>}
 */
export async function post(route, query = {}, body) {
  return (await request(route, query, { method: "POST", body })).json();
}

/** @param {Blob} file of games */
export function checkedUpload(file) {
  if (file.size > 8 * 2 ** 20) throw new Error("a file of games may have at most 8 MiB");
  return file;
}

/**
 * Has the browser save the answer as a file.
 * @param {string} route
 * @param {Query} [query]
 */
export async function download(route, query = {}) {
  const response = await request(route, query);
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: response.headers.get("Content-Disposition")?.split("=")[1] ?? "game" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Polls a task and shows each state, until the task ends or `isWanted` returns false. A task that the server has
 * replaced with a newer one is shown as stopped.
 * @template {Task} T
 * @param {string} route
 * @param {T} state
 * @param {() => boolean} isWanted
 * @param {(state: T) => void} show
 */
export async function follow(route, state, isWanted, show) {
  for (let wait = 40; isWanted(); wait = Math.min(2 * wait, 300)) {
    show(state);
    if (state.phase !== "running") return;
    await pause(wait);
    const last = state;
    // If a request is lost or comes too soon, the task is still running, so keep the last state and poll again.
    /** @type {T} */
    const next = await get(route, { id: last.id }).catch((error) =>
      error instanceof Refusal && error.status !== 429 ? { ...last, phase: "failed", error: error.message } : last,
    );
    state = next.id === last.id ? next : { ...last, phase: "stopped" };
  }
}

// Lets a caller ignore the answer to a request once a newer request has started.
export class Latest {
  #count = 0;

  /** @returns {() => boolean} whether this is still the latest */
  start() {
    const number = ++this.#count;
    return () => number === this.#count;
  }
}

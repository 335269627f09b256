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

/**
 * Whether the server does not have the game, review or file that was asked for, as after a restart.
 * @param {unknown} error
 */
export const isGone = (error) => error instanceof Refusal && error.status === 404;

/**
 * Makes a request. If the server no longer has what it is about, `bringBack` sends that again and the request is
 * repeated, unless `bringBack` gives nothing.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {() => Promise<unknown>} bringBack
 */
export async function askAgainIfGone(ask, bringBack) {
  try {
    return await ask();
  } catch (error) {
    if (!isGone(error) || !(await bringBack())) throw error;
    return ask();
  }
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
 * Polls a task and shows each state, until the task ends or `isWanted` returns false. While polls fail, the last state
 * is shown with `isCutOff`. If the server no longer has the task, the state has `isReplaced`. Its phase is then
 * "stopped" if the server has a newer one, and otherwise "none".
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
    await pause(state.isCutOff ? 1000 : wait);
    const last = state;
    /** @type {T} */
    const next = await get(route, { id: last.id }).catch((error) =>
      isGone(error) ? { phase: "none" } : { ...last, isCutOff: true },
    );
    const phase = next.phase === "none" ? "none" : "stopped";
    state = next.id === last.id ? next : { ...last, isCutOff: false, isReplaced: true, phase };
  }
}

/**
 * Follows a task to its end, and returns its last state.
 * @template {Task} T
 * @param {string} route
 * @param {T} state
 * @param {(state: T) => unknown} [show]
 */
export async function endOf(route, state, show) {
  let last = state;
  await follow(
    route,
    state,
    () => true,
    (now) => {
      last = now;
      show?.(now);
    },
  );
  return last;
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

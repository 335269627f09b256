// Requests to the server. Each rejects with the server's own words for what went wrong.

/** @typedef {Record<string, string | number>} Query */

// The server has answered, and said no.
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} [options]
 */
export async function request(route, query, options) {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`/api/${route}?${search}`, options).catch(() => {
    throw new Error("The server does not answer. Is antibase serve still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(body.error ?? `The server refused the request, with status ${response.status}.`);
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

// Tells the answer to the latest request from those that something has overtaken.
export class Latest {
  #count = 0;

  /** @returns {() => boolean} whether this is still the latest */
  start() {
    const number = ++this.#count;
    return () => number === this.#count;
  }
}

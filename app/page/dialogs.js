// Error messages and questions. They float over the page, so that they are visible wherever the user has scrolled.
import { button, dialog, element } from "./dom.js";
import { capitalised, messageOf } from "./words.js";

/** @param {unknown} [error] if it is left out, the message is cleared */
export function showError(error) {
  element("error").hidden = error === undefined;
  element("error-text").textContent = error === undefined ? "" : capitalised(messageOf(error));
}

/** @param {string} text what the page is waiting for, or "" */
export function showBusy(text) {
  element("busy").hidden = text === "";
  element("busy").textContent = text;
}

/**
 * Like `on` for a click, but a double click counts once, since the second would undo the first.
 * @type {(target: HTMLElement, work: () => unknown) => void}
 */
export function onToggle(target, work) {
  target.addEventListener("click", (event) => event.detail > 1 && event.stopImmediatePropagation());
  on(target, "click", work);
}

/**
 * Runs `work` on each event of this type. It clears any earlier error message, and shows any error that `work` throws.
 * @template {Element} T
 * @param {T} target
 * @param {string} type
 * @param {() => unknown} work
 */
export function on(target, type, work) {
  target.addEventListener(type, async (event) => {
    event.preventDefault();
    showError();
    try {
      await work();
    } catch (error) {
      showError(error);
    }
  });
  return target;
}

/**
 * @param {string} question
 * @param {string} action the words on the button that agrees
 * @returns {Promise<boolean>}
 */
export function agrees(question, action) {
  const asking = dialog("question");
  element("question-text").textContent = question;
  button("agree").textContent = action;
  asking.returnValue = "";
  asking.showModal();
  return new Promise((resolve) => (asking.onclose = () => resolve(asking.returnValue === "yes")));
}

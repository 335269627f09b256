// What the page tells and asks over everything else, so that it is in view wherever the user has scrolled to.
import { button, dialog, element } from "./dom.js";
import { capitalised, messageOf } from "./words.js";

/** @param {unknown} [error] nothing clears the message */
export function showError(error) {
  element("error").hidden = error === undefined;
  element("error-text").textContent = error === undefined ? "" : capitalised(messageOf(error));
}

/**
 * Has the work done on each such event, and shows what it throws in place of any earlier error.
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

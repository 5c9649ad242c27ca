// Building elements. A string always becomes a text node, so an app's words are never read as markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Press one button of a pair, and release the other.
export function press(pressed, released) {
  byId(pressed).ariaPressed = "true";
  byId(released).ariaPressed = "false";
}

// Open a dialog, and resolve to the value of the button that closes it. Escape gives an empty string.
export function answerOf(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

// Ask a question. Each answer is [value, words, class]. Cancel has the focus, so that a stray Enter does nothing.
export function ask(title, words, answers) {
  byId("question-title").textContent = title;
  byId("question-words").textContent = words;
  const buttons = answers.map(([value, label, className = ""]) => make("button", { value, className }, label));
  byId("answers").replaceChildren(...buttons, make("button", { value: "", autofocus: true }, "Cancel"));
  return answerOf(byId("question"));
}

// The small form beside an element of the screen: what to type into it, what to choose in it, or what to check.

import { byId, make } from "./dom.js";
import { send } from "./server.js";

const MARGIN = 8;
const popup = byId("popup");
let pending = null; // gives the request that types what has been entered, if anything has

export function closePopup() {
  popup.hidden = true;
  popup.replaceChildren();
  pending = null;
  document.querySelector(".element.chosen")?.classList.remove("chosen");
}

// Close the popup, and first type what was entered in it. Resolves to false if that failed.
export async function leavePopup() {
  const request = pending?.();
  closePopup();
  return request ? send(request) : true;
}

// `spot` names the element to the server.
export function offerTyping(button, element, spot) {
  const box = element.password ? make("input", { type: "password" }) : make("textarea", { rows: 1 });
  Object.assign(box, { ariaLabel: "Text to type", autocomplete: "off", value: element.value });
  const typing = () => ({ action: "type", spot, text: box.value });
  const typeAndEnter = async () => (await choose(typing())) && send({ action: "enter" });
  box.addEventListener("keydown", (event) => {
    // An input method takes Enter for itself while it composes Chinese.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    choose(typing());
  });
  const answers = make(
    "div",
    { className: "answers" },
    make("button", { type: "button", className: "primary", onclick: () => choose(typing()) }, "Type"),
    make("button", { type: "button", onclick: typeAndEnter }, "Type and press Enter"),
    make("button", { type: "button", className: "quiet", onclick: () => choose({ action: "tap", spot }) }, "Only tap"),
  );
  const note = element.password && make("small", {}, "It is saved as a variable, and never written to a file.");
  open(button, element.words || "Text field", box, note, answers);
  box.select();
  pending = () => (box.value === element.value ? null : typing());
}

export function offerOptions(button, element, spot) {
  const options = element.options.map((text) => choice(text, { action: "choose", spot, text }));
  open(button, element.words || "Choose", make("div", { className: "choices" }, ...options));
}

export function offerChecks(button, element, spot) {
  const checks = element.checks.map((words, check) => choice(words, { action: "check", spot, check }));
  open(button, element.words ? `Check that “${element.words}”` : "Check that it", make("div", { className: "choices" }, ...checks));
}

function choice(words, request) {
  return make("button", { type: "button", onclick: () => choose(request) }, words);
}

function choose(request) {
  closePopup();
  return send(request);
}

function open(button, title, ...parts) {
  closePopup();
  button.classList.add("chosen");
  popup.ariaLabel = title;
  popup.append(make("form", { onsubmit: (event) => event.preventDefault() }, make("h2", { title }, title), ...parts));
  popup.hidden = false;
  place(button.getBoundingClientRect());
  popup.querySelector("input, textarea, button")?.focus();
}

// Beside the screen where there is room, so that it hides none of the app. Otherwise below the element, or above it.
function place(anchor) {
  const { width, height } = popup.getBoundingClientRect();
  const beside = byId("screen").getBoundingClientRect().right + MARGIN;
  let [left, top] = [beside, anchor.top];
  if (beside - anchor.right > width || beside + width > innerWidth) {
    const fitsBelow = anchor.bottom + height + 2 * MARGIN < innerHeight;
    [left, top] = [anchor.left, fitsBelow ? anchor.bottom + MARGIN : anchor.top - height - MARGIN];
  }
  popup.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  popup.style.top = `${Math.max(MARGIN, Math.min(top, innerHeight - height - MARGIN))}px`;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) closePopup();
});

// The app's screen: its picture, a button over each of its elements, and the gestures made on them.

import { byId, make } from "./dom.js";
import { leavePopup, offerChecks, offerOptions, offerTyping } from "./popup.js";
import { isBusy, send } from "./server.js";

const LEAST_DRAG = 16; // pixels
const HOLD_MS = 600;
const LEAST_WHEEL = 30;
const WHEEL_PAUSE_MS = 150; // ends one turn of a wheel, which sends many events

const screen = byId("screen");
let shown = { frame: "", elements: [] };
let pressed = null; // where and when the pointer went down
let wheel = { at: 0, across: 0, down: 0, isSpent: false };

export function showScreen(view) {
  screen.style.setProperty("--ratio", view.width / view.height);
  screen.classList.toggle("unpictured", !view.pictureKey);
  byId("blank").textContent = view.remark;
  byId("toast").hidden = !view.toast;
  byId("toast-words").textContent = view.toast;
  const picture = byId("picture");
  picture.hidden = !view.pictureKey;
  if (view.picture) picture.src = view.picture;
  if (view.frame !== shown.frame) {
    shown = view;
    byId("elements").replaceChildren(...view.elements.map(buttonFor));
  }
}

function buttonFor(element, index) {
  const [left, top, right, bottom] = element.box;
  const button = make("button", { className: `element ${element.kind}`, value: index }, element.words);
  button.classList.toggle("commits", element.commits);
  button.style.inset = `${100 * top}% ${100 * (1 - right)}% ${100 * (1 - bottom)}% ${100 * left}%`;
  button.style.width = `${100 * (right - left)}%`;
  button.style.zIndex = element.layer;
  return button;
}

function pointOf(event) {
  const box = screen.getBoundingClientRect();
  const within = (share) => Math.max(0, Math.min(share, 1));
  return { x: within((event.clientX - box.left) / box.width), y: within((event.clientY - box.top) / box.height) };
}

// What the event is aimed at. A click that the keyboard made has no place, so it gets the element's middle.
function aimOf(event) {
  const button = event.target.closest(".element");
  const element = button && shown.elements[button.value];
  const byKeyboard = element && event.type === "click" && event.detail === 0;
  const point = byKeyboard ? middleOf(element.box) : pointOf(event);
  return { button, element, spot: { frame: shown.frame, element: button && Number(button.value), ...point } };
}

const middleOf = ([left, top, right, bottom]) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
const isChecking = () => document.body.dataset.mode === "check";

// Input that comes while the app is at work was aimed at a screen that is about to go.
async function act(request) {
  if (!isBusy() && (await leavePopup())) await send(request);
}

async function click({ button, element, spot }) {
  const offer = offerFor(element);
  if (!offer) return isChecking() ? leavePopup() : act({ action: "tap", spot });
  // The popup opens at once, so that no key is lost while the field before it is being filled.
  leavePopup();
  offer(button, element, spot);
}

function offerFor(element) {
  if (!element) return null;
  if (isChecking()) return offerChecks;
  if (element.options.length) return offerOptions;
  return element.kind === "field" ? offerTyping : null;
}

screen.addEventListener("pointerdown", (event) => {
  pressed = { ...aimOf(event), x: event.clientX, y: event.clientY, at: event.timeStamp };
  if (event.button === 0) screen.setPointerCapture(event.pointerId);
});

screen.addEventListener("pointerup", (event) => {
  const start = pressed;
  pressed = null;
  if (!start || event.button !== 0) return;
  if (Math.hypot(event.clientX - start.x, event.clientY - start.y) >= LEAST_DRAG) {
    if (!isChecking()) act({ action: "swipe", spot: start.spot, to: pointOf(event) });
  } else if (event.timeStamp - start.at >= HOLD_MS && !isChecking()) {
    act({ action: "long_press", spot: start.spot });
  } else {
    click(start);
  }
});

screen.addEventListener("click", (event) => {
  if (event.detail === 0) click(aimOf(event));
});

screen.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  pressed = null;
  if (!isChecking()) act({ action: "long_press", spot: aimOf(event).spot });
});

screen.addEventListener(
  "wheel",
  (event) => {
    if (event.ctrlKey) return; // it zooms
    event.preventDefault();
    if (event.timeStamp - wheel.at > WHEEL_PAUSE_MS) wheel = { across: 0, down: 0, isSpent: false };
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LEAST_WHEEL;
    wheel.at = event.timeStamp;
    wheel.across += event.deltaX * scale;
    wheel.down += event.deltaY * scale;
    if (wheel.isSpent || Math.hypot(wheel.across, wheel.down) < LEAST_WHEEL) return;
    wheel.isSpent = true;
    act({ action: "scroll", direction: directionOf(wheel), spot: aimOf(event).spot });
  },
  { passive: false },
);

function directionOf({ across, down }) {
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
  return down > 0 ? "down" : "up";
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", () => act({ action: button.dataset.action }));
}
for (const button of document.querySelectorAll("[data-scroll]")) {
  button.addEventListener("click", () => act({ action: "scroll", direction: button.dataset.scroll }));
}

// Talking to the recorder's server: one request at a time, and a look at the screen whenever none is under way.

import { ask, byId } from "./dom.js";

const QUICKEST_LOOK_MS = 700;
const SLOWEST_LOOK_MS = 3000;
const SHOW_WORKING_MS = 600;
const NOTICE_MS = 5000;

let showView = () => {};
let picture = ""; // the key of the screenshot on show, which the server need not send again
let sent = 0; // counts requests, so that the answer to an overtaken look is dropped
let lookTimer, noticeTimer;
let hasEnded = false;

export const isBusy = () => byId("main").ariaBusy === "true";

export function onView(listener) {
  showView = listener;
}

export function notify(words, tone = "plain") {
  clearTimeout(noticeTimer);
  byId("notice").hidden = !words;
  byId("notice").className = `message ${tone}`;
  byId("notice-words").textContent = words;
  if (tone !== "bad") noticeTimer = setTimeout(() => (byId("notice").hidden = true), NOTICE_MS);
}

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Send a request, and show what comes of it. Resolves to true if it was done.
export async function send(request, working = "Waiting for the app…") {
  sent += 1;
  clearTimeout(lookTimer);
  notify("");
  byId("main").ariaBusy = "true";
  byId("working-words").textContent = working;
  try {
    let answer = await exchange(request);
    if (answer.warning && (await ask(answer.warning.title, answer.warning.words, [["yes", "Go ahead", "danger"]]))) {
      answer = await exchange({ ...request, confirmed: true });
    }
    if (answer.notice) notify(answer.notice, answer.done ? "good" : "bad");
    return answer.done;
  } catch (error) {
    report(error);
    return false;
  } finally {
    byId("main").ariaBusy = "false";
    lookLater(QUICKEST_LOOK_MS);
  }
}

export function end(words) {
  hasEnded = true;
  clearTimeout(lookTimer);
  for (const id of ["main", "finish", "popup"]) byId(id).hidden = true;
  byId("ended").hidden = false;
  byId("ended").textContent = words;
}

async function exchange(request) {
  const timer = setTimeout(() => (byId("working").hidden = false), SHOW_WORKING_MS);
  try {
    const answer = await post("do", { request, picture });
    show(answer);
    return answer;
  } finally {
    clearTimeout(timer);
    byId("working").hidden = true;
  }
}

function show(answer) {
  if (answer.screen) picture = answer.screen.pictureKey;
  showView(answer);
}

function lookLater(delay) {
  clearTimeout(lookTimer);
  if (!hasEnded) lookTimer = setTimeout(() => look(delay), delay);
}

// Apps change by themselves, too. While nothing does, the looks grow rarer.
async function look(delay) {
  if (document.hidden) return lookLater(delay);
  const [turn, before] = [sent, picture];
  try {
    const answer = await post("do", { request: { action: "look" }, picture });
    if (turn !== sent) return;
    show(answer);
    if (answer.notice) notify(answer.notice, "warn");
  } catch (error) {
    report(error);
  }
  if (turn === sent) lookLater(picture === before ? Math.min(delay * 1.5, SLOWEST_LOOK_MS) : QUICKEST_LOOK_MS);
}

function report(error) {
  const isGone = error instanceof TypeError; // what fetch throws when nothing answers
  notify(isGone ? "The recorder does not answer. Look at the terminal in which it was started." : error.message, "bad");
}

// The test so far: its steps, its files as they will be saved, and the verdict of its replay.

import { ask, byId, make, press } from "./dom.js";
import { leavePopup } from "./popup.js";
import { isBusy, send } from "./server.js";

let shown = { steps: [], signIn: [] };

export function showTest(test) {
  if (JSON.stringify(test) === JSON.stringify(shown)) return;
  const hasGrown = test.steps.length + test.signIn.length > shown.steps.length + shown.signIn.length;
  shown = test;
  byId("sign-in-section").hidden = !test.signIn.length;
  byId("sign-in").replaceChildren(...test.signIn.map(rowFor));
  byId("steps").replaceChildren(...test.steps.map(rowFor));
  byId("advice").textContent = adviceFor(test.steps);
  const files = test.files.flatMap(({ name, text }) => [make("h2", {}, name), make("pre", { tabIndex: 0 }, text)]);
  byId("files-view").replaceChildren(...files);
  showVerdict(test.verdict);
  if (hasGrown) byId("test-body").scrollTop = byId("test-body").scrollHeight;
}

function adviceFor(steps) {
  if (steps.length < 2) return "Use the app in the picture. Each step that works appears here.";
  return steps.at(-1).isCheck ? "" : "To end the test, switch to Check and click what shows that it worked.";
}

function rowFor(step) {
  const row = make("li", { className: `step ${step.isCheck ? "good" : "accent"}` });
  row.classList.toggle("failed", step.id === shown.verdict?.step);
  const badges = step.marks.map((words) => make("span", { className: `badge ${words === "commits" ? "warn" : "plain"}` }, words));
  const marks = make("div", { className: "marks" }, ...badges, step.option && optionFor(step));
  const remove = make("button", { className: "quiet", title: "Remove", ariaLabel: `Remove: ${step.verb} ${step.words}` }, "×");
  remove.addEventListener("click", () => send({ action: "remove", step: step.id }));
  row.append(make("div", {}, make("p", {}, make("b", {}, step.verb), ` ${step.words}`), marks), step.isFixed ? "" : remove);
  return row;
}

function optionFor({ id, option, isExact }) {
  const box = make("input", { type: "checkbox", checked: !isExact });
  box.addEventListener("change", () => send({ action: "exact", step: id, exact: !box.checked }));
  return make("label", {}, box, option);
}

function showVerdict(verdict) {
  const box = byId("verdict");
  box.hidden = !verdict;
  if (!verdict) return;
  box.className = `verdict ${{ ok: "good", fail: "bad" }[verdict.status] ?? "warn"}`;
  const lines = verdict.lines.map((line) => make("p", {}, line));
  box.replaceChildren(make("p", { className: "toned" }, verdict.title), ...lines, make("pre", {}, verdict.command));
}

async function save(event) {
  event.preventDefault();
  if (isBusy() || !(await leavePopup())) return;
  let answer = "replay";
  if (shown.commits.length) {
    const words = `Saving restarts the app and takes every step once more, including ${shown.commits.join(", ")}.`;
    answer = await ask("The replay commits again", words, [["replay", "Replay", "danger"], ["only", "Save without a replay"]]);
  }
  if (!answer) return;
  const request = { action: "save", name: byId("name").value, file: byId("file").value, replay: answer === "replay" };
  await send(request, "Replaying the test…");
}

async function startOver() {
  const isSafe = shown.isSaved || shown.steps.length < 2;
  if (isSafe || (await ask("Start over?", "The steps that are not saved are dropped.", [["yes", "Drop them", "danger"]]))) {
    await send({ action: "clear" }, "Starting the app…");
  }
}

function showPart(part, other) {
  press(`show-${part}`, `show-${other}`);
  byId(`${part}-view`).hidden = false;
  byId(`${other}-view`).hidden = true;
}

byId("save-form").addEventListener("submit", save);
byId("clear").addEventListener("click", startOver);
byId("show-steps").addEventListener("click", () => showPart("steps", "files"));
byId("show-files").addEventListener("click", () => showPart("files", "steps"));

// The recorder's page: its two modes, its dialogs, and its start and end.

import { answerOf, byId, make, press } from "./dom.js";
import { leavePopup } from "./popup.js";
import { showScreen } from "./screen.js";
import { end, notify, onView, post, send } from "./server.js";
import { showTest } from "./test.js";

let pages = [];

function setMode(mode, other) {
  leavePopup();
  document.body.dataset.mode = mode;
  press(`mode-${mode}`, `mode-${other}`);
  byId("hint").hidden = mode === "check";
  byId("words-form").hidden = mode !== "check";
}

function showSettings(settings) {
  pages = settings.pages;
  byId("app").textContent = settings.app;
  byId("file").value = settings.file;
  byId("file").title = `In ${settings.folder}`;
  byId("dump").textContent = settings.dump;
  byId("open-go").hidden = !pages.length;
}

function listPages() {
  const wanted = byId("go-filter").value.trim().toLowerCase();
  const fitting = pages.filter(({ id, name, spelling }) => `${id} ${name} ${spelling}`.toLowerCase().includes(wanted));
  const buttons = fitting.map(({ id, name }) => make("button", { value: id }, name, make("small", {}, id)));
  byId("pages").replaceChildren(...buttons);
}

async function goTo() {
  await leavePopup();
  byId("go-filter").value = "";
  listPages();
  const page = await answerOf(byId("go"));
  if (page) await send({ action: "go_to", page }, "Going there…");
}

async function capture() {
  await leavePopup();
  byId("description").value = "";
  if (await answerOf(byId("capture"))) await send({ action: "capture", text: byId("description").value }, "Capturing…");
}

async function checkWords(event) {
  event.preventDefault();
  const request = { action: "check_words", type: event.submitter.value, text: byId("words").value };
  if (await send(request)) byId("words").value = "";
}

async function finish() {
  await leavePopup();
  const { words } = await post("finish");
  end(`${words} You can close this tab.`);
}

byId("mode-act").addEventListener("click", () => setMode("act", "check"));
byId("mode-check").addEventListener("click", () => setMode("check", "act"));
byId("open-go").addEventListener("click", goTo);
byId("go-filter").addEventListener("input", listPages);
byId("open-capture").addEventListener("click", capture);
byId("words-form").addEventListener("submit", checkWords);
byId("check-toast").addEventListener("click", () => {
  send({ action: "check_words", type: "toast", text: byId("toast-words").textContent });
});
byId("stop").addEventListener("click", () => post("stop"));
byId("close-notice").addEventListener("click", () => notify(""));
byId("finish").addEventListener("click", finish);

onView(({ screen, test }) => {
  if (screen) showScreen(screen);
  if (test) showTest(test);
});
showSettings(await post("settings"));
await send({ action: "look" }, "Starting the app…");

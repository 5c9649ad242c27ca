"use strict";
// An app's text reaches the page only as text nodes and attribute values, never as markup.

const $ = (id) => document.getElementById(id);
const pictures = JSON.parse($("pictures").textContent);

/** h("a.link", {href}, "text", child): nested lists of children are flattened, and empty ones left out. */
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ").trim();
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null) element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

async function copy(button) {
  const source = button.parentElement.querySelector("pre");
  let copied = true;
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    // Plain http has no clipboard API.
    getSelection().selectAllChildren(source);
    copied = document.execCommand("copy");
  }
  $("said").textContent = button.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

/** A text with a button that copies it. `use` says what the text is, such as "target" or "stack". */
const copyable = (text, use) =>
  h("div.copyable", { "data-use": use }, h("pre", {}, text), h("button", { "aria-label": `Copy the ${use}` }, "Copy"));

addEventListener("click", (event) => {
  if (event.target.matches(".copyable button")) copy(event.target);
});

$("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});

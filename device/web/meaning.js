// What an element is and what it says, whatever its place on the screen. Used by tree.js and scroll.js.

const TAG_ROLES = {
  button: "button", summary: "button", textarea: "textbox", dialog: "dialog", progress: "progressbar", img: "img",
  ul: "list", ol: "list", li: "listitem", table: "table", tr: "row", td: "cell", nav: "navigation", main: "main",
  form: "form", h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
};
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "slider",
  checkbox: "checkbox", radio: "radio", range: "slider", search: "searchbox", number: "spinbutton",
};
const MARKED_ROLES = new Set(["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"]);
const CONTROL_ROLES = new Set([
  ...MARKED_ROLES, "button", "link", "tab", "menuitem", "option", "treeitem", "slider", "textbox", "searchbox",
  "combobox", "spinbutton",
]);
// Rails, Turbo and htmx let any element send a request.
const REQUEST_ATTRIBUTES = ["post", "put", "patch", "delete"].flatMap((verb) => [`hx-${verb}`, `data-hx-${verb}`]);

const state = window[Symbol.for("tapatlas")] ?? (window[Symbol.for("tapatlas")] = {});
const styles = new WeakMap(); // a computed style is live, so it can be kept
const styleOf = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
// A form's fields hide its properties: <input name="id"> makes `form.id` that input.
const attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
const squeeze = (text) => (text ?? "").replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();

// Children and parents as they are drawn: through open shadow roots and slots.
function childrenOf(element) {
  if (element.shadowRoot) return [...element.shadowRoot.childNodes];
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...element.childNodes];
}

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

function within(element, outer) {
  while (element && element !== outer) element = parentOf(element);
  return Boolean(element);
}

function elementAt(doc, x, y) {
  let found = doc.elementFromPoint(x, y);
  for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found; ) found = inner;
  return found;
}

// Where a frame's own coordinates begin in those of the document that holds it.
function frameCorner(frame) {
  const { left, top } = frame.getBoundingClientRect();
  const style = styleOf(frame);
  return [left + frame.clientLeft + parseFloat(style.paddingLeft), top + frame.clientTop + parseFloat(style.paddingTop)];
}

// The element whose `overflow` scrolls the window: the root, or the body if the root leaves it to that.
const windowScroller = (doc) =>
  doc.body && styleOf(doc.documentElement).overflow === "visible" ? doc.body : doc.documentElement;

function scrollAxes(element, style = styleOf(element)) {
  const doc = element.ownerDocument;
  const root = element === doc.documentElement;
  if (!root && (element === windowScroller(doc) || isEditable(element))) return {};
  const { overflowX, overflowY } = root ? styleOf(windowScroller(doc)) : style;
  const box = root ? (doc.scrollingElement ?? element) : element;
  const lets = (overflow) => overflow === "auto" || overflow === "scroll" || (root && overflow === "visible");
  return {
    box,
    grows: root && lets(overflowY),
    down: lets(overflowY) && box.scrollHeight > box.clientHeight + 4,
    sideways: lets(overflowX) && box.scrollWidth > box.clientWidth + 4,
  };
}

function isEditable(element) {
  if (element.localName === "input") return ["textbox", "searchbox", "spinbutton"].includes(nativeRole(element));
  if (element.localName === "textarea" || element.localName === "select") return true;
  return element.isContentEditable === true && !element.parentElement?.isContentEditable;
}

function nativeRole(element) {
  const tag = element.localName;
  if (tag === "input") return INPUT_ROLES[element.type] ?? "textbox";
  if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : isEditable(element) ? "textbox" : "";
}

const roleOf = (element) => squeeze(attribute(element, "role")).split(" ")[0] || nativeRole(element);

const isControl = (element) =>
  CONTROL_ROLES.has(roleOf(element)) || CONTROL_ROLES.has(nativeRole(element)) || isEditable(element);

const isMark = (element) => element?.localName === "input" && ["checkbox", "radio"].includes(element.type);

// A painted check box has a hidden input. Its label stands for it or, if it has none, the small box round it.
function hiddenMarkOf(element) {
  const input = element.localName === "label" ? element.control : element.firstElementChild;
  if (!isMark(input)) return null;
  if (element.localName !== "label" && (input.labels.length || isControl(element) || element.offsetHeight > 60)) return null;
  const { width, height } = input.getBoundingClientRect();
  return width <= 2 || height <= 2 || styleOf(input).visibility !== "visible" ? input : null;
}

// "sure" where the page shows that a tap does something; "maybe" where it only listens, as it might for its children.
function scriptedTap(element, style) {
  if (["html", "body"].includes(element.localName) || element.closest("label")?.control) return "";
  const parent = parentOf(element);
  if (style.cursor === "pointer" && element.localName !== "label" && parent && styleOf(parent).cursor !== "pointer") return "sure";
  if (opensPopup(element)) return "sure";
  const { clicks, mouse } = element.ownerDocument.defaultView[Symbol.for("tapatlas")] ?? {};
  const follows = element.onmousedown || element.onmouseenter || element.onmouseover || mouse?.has(element);
  const dragged = /move|resize|grab/.test(style.cursor);
  const explains = follows && element.getAttributeNames().some((name) => /tooltip|tippy|describedby|original-title/.test(name));
  return element.onclick || clicks?.has(element) || (follows && !dragged && !explains) ? "maybe" : "";
}

// The words that a screen reader would read from the content, hidden from the eye or not.
function spoken(node, asked = true) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || isEditable(node)) return "";
  if (node.localName === "title") return node.textContent;
  const { display } = styleOf(node);
  if (!asked && (display === "none" || attribute(node, "aria-hidden") === "true")) return "";
  const named = attribute(node, "aria-label") || attribute(node, "alt");
  const words = named || childrenOf(node).map((child) => spoken(child, false)).join("");
  return display === "inline" && !named ? words : ` ${words} `;
}

function ariaName(element) {
  const ids = squeeze(attribute(element, "aria-labelledby")).split(" ").filter(Boolean);
  const labels = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
  return squeeze(labels.map((label) => spoken(label)).join(" ")) || squeeze(attribute(element, "aria-label"));
}

const labelOf = (element) => squeeze(element.labels?.[0] && spoken(element.labels[0]));

function valueOf(element) {
  if (element.localName === "select") return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element.type === "password") return element.value ? "••••••" : "";
  if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
  if (isEditable(element)) return element.value ?? element.innerText;
  const fallback = { submit: "Submit", reset: "Reset", button: "" }[element.type];
  return element.localName === "input" && fallback !== undefined ? element.value || fallback : "";
}

const isOutOfFlow = (element) => ["fixed", "absolute"].includes(styleOf(element).position);
const isHidden = (element) =>
  !element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || element.getBoundingClientRect().height < 2;
const opensPopup = (element) => (attribute(element, "aria-haspopup") ?? "false") !== "false";
const classesOf = (...elements) => elements.map((element) => (element && attribute(element, "class")) ?? "").join(" ");
// A link to another page, and not one that only a script gives meaning to.
const leadsOn = (element) => element?.localName === "a" && /^(?!javascript:|#(?!!?\/)|$)/i.test(attribute(element, "href") ?? "");

function hiddenMenuOf(element) {
  const isMenu = (panel) => panel && isOutOfFlow(panel) && isHidden(panel) && panel.querySelector("a, button, li, [role^=menuitem]");
  return [element.lastElementChild, element.nextElementSibling].find((panel) => isMenu(panel) && !/dialog$/.test(roleOf(panel)));
}

const CHOSEN = /(^|[\s_-])(active|selected|current)(\s|$)/;

// Tabs that have no role and no address of their own are known by their classes.
function isChosenTab(element) {
  const item = element.parentElement?.localName === "li" ? element.parentElement : element;
  return CHOSEN.test(classesOf(element, item)) && /tab(?!le)/i.test(classesOf(element, item, item.parentElement)) && !leadsOn(element);
}

const foldHeads = new WeakSet(); // those that have been seen with their section shut

// "true" or "false" for what opens and closes a section in the page's flow. What opens a floating menu has neither.
function expansion(element) {
  const next = element.nextElementSibling;
  const controlled = element.getRootNode().getElementById(attribute(element, "aria-controls"));
  const floating = [controlled, hiddenMenuOf(element), element.localName === "summary" && next].some((panel) => panel && isOutOfFlow(panel));
  if (floating || opensPopup(element) || roleOf(element) === "combobox") return null;
  if (element.localName === "summary") return String(Boolean(element.parentElement?.open));
  const toggle = roleOf(element) === "heading" ? (element.querySelector("[aria-expanded]") ?? element) : element;
  // Some pages put the state on the panel after the button.
  const stated = attribute(toggle, "aria-expanded") ?? (element.localName === "button" && next && !isControl(next) ? attribute(next, "aria-expanded") : null);
  return stated ?? unstatedExpansion(element);
}

// A head as wide as the section that follows it. An open one must show what it is, or any card's head would pass.
function unstatedExpansion(element) {
  if (!element.textContent.trim() || leadsOn(element) || element.form || isEditable(element) || isMark(element) || roleOf(element) === "tab") return null;
  const head = element.parentElement?.childElementCount === 1 ? element.parentElement : element;
  const panel = head.nextElementSibling;
  if (!panel || panel.matches("script, style, template") || isOutOfFlow(panel) || isControl(panel) || !panel.textContent.trim()) return null;
  if (panel.localName === head.localName && classesOf(panel) && classesOf(panel) === classesOf(head)) return null;
  const classes = classesOf(element, head.parentElement, ...element.children);
  const wide = head.getBoundingClientRect().width > 0.7 * head.parentElement.getBoundingClientRect().width;
  if (isHidden(panel) && (wide || /collaps|accordion|fold|expand|toggle/i.test(classes))) foldHeads.add(element);
  if (foldHeads.has(element)) return String(!isHidden(panel));
  return wide && /(^|[\s_-])(expanded|open|opened|unfolded)(\s|$)|accordion|collapsible/.test(classes) ? "true" : null;
}

const LANDMARKS = { header: "banner", footer: "contentinfo", aside: "complementary" };

function landmarkOf(element, role, outer) {
  if (["navigation", "main", "banner", "contentinfo", "complementary"].includes(role)) return role;
  // The header of an article or a dialog is not the site's.
  const sectioned = () => outer === "main" || element.closest("article, section, dialog, [role=dialog]");
  return Object.hasOwn(LANDMARKS, element.localName) && !sectioned() ? LANDMARKS[element.localName] : outer;
}

const isColumnHead = (element, role) =>
  role === "columnheader" ||
  (element.localName === "th" && element.scope !== "row" && Boolean(element.closest("thead") || !element.parentElement.querySelector(":scope > td")));

// A heading that the site shows on every page: in its navigation, or its name, with which the document's title ends.
function namesSite(heading) {
  if (heading.closest("main, [role=main], dialog, [role=dialog]")) return false;
  if (heading.closest("nav, aside, footer, [role=navigation], [role=complementary]")) return true;
  const [first, ...rest] = document.title.split(/\s[-|–—·:]\s|[|_｜]/).map(squeeze);
  const words = squeeze(heading.textContent);
  return Boolean(heading.closest("header, [role=banner]")) && words !== first && words === rest.at(-1);
}

// The heading that names the page: not the site's name, nor a link, nor a side panel's, nor one of many cards.
function findHeadline() {
  const names = (heading) =>
    heading.checkVisibility() && !heading.closest("a") && !heading.querySelector("a[href]:not([href^='#'])") && !namesSite(heading);
  const main = document.querySelector("main, [role=main]")?.getBoundingClientRect();
  const isBesideMain = ({ left, right }) => main?.width > 0 && (left >= main.right || right <= main.left);
  const headings = [...document.querySelectorAll("h1, h2, h3, [role=heading][aria-level='1']")];
  const all = headings.filter((heading) => names(heading) && !isBesideMain(heading.getBoundingClientRect()));
  const inMain = all.filter((heading) => heading.closest("main, [role=main]"));
  for (const level of ["h1, [aria-level='1']", "h2", "h3"]) {
    const found = [inMain, all].map((some) => some.filter((heading) => heading.matches(level))).find((some) => some.length);
    if (found) return level.startsWith("h1") || found.length === 1 ? found[0] : null;
  }
  return null;
}

// How a tap, or Enter in a field, would send something: an HTTP method, or "script" where only the page's code knows.
function submission(element) {
  const verb = REQUEST_ATTRIBUTES.find((name) => element.hasAttribute(name))?.split("-").pop();
  const method = verb ?? attribute(element, "data-method") ?? attribute(element, "data-turbo-method");
  if (/^(post|put|patch|delete)$/i.test(method)) return method.toLowerCase();
  const form = element.form;
  if (!form || !(["submit", "image"].includes(element.type) || isEditable(element))) return "";
  const declared = (attribute(element, "formmethod") ?? attribute(form, "method"))?.toLowerCase();
  if (declared === "post") return declared;
  const searches = form.closest("search, [role=search]") || form.querySelector("input[type=search]");
  return declared === "dialog" || declared === "get" || searches || attribute(form, "action") ? "get" : "script";
}

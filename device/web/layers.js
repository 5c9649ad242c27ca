// Finds the dialog, menu or side panel that is in front, and the ways to close it. Runs after meaning.js and tree.js.
// One that does not say what it is, is known by how it came: an input laid it over a page that stayed as it was.

let latest = null; // what the last snapshot saw: its out-of-flow elements, and where its words and controls were
let beforeInput = null; // the same, as it was at the last input
let opened = []; // the layers that inputs have opened, back to front, each with the element that was tapped
let inFront = null;

const MESSAGES = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i]:not(body), [class*=snackbar i]";
const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
const holds = (box, [x, y]) => box[0] <= x && x < box[2] && box[1] <= y && y < box[3];
const hasControl = (node) => some(node, ({ attrs }) => attrs.clickable);
const isMenu = (node) => /^(menu|listbox)$/.test(node.attrs.role) && !node.attrs.editable;

// Called before each input, with its point if it has one. Tells what to do with the mouse there.
function aim(x, y) {
  const target = x === undefined ? null : elementAt(document, x, y);
  beforeInput = latest && { ...latest, target };
  state.noteInput?.();
  const handle = target && latest?.handles.find(({ box }) => holds(box, [x, y]));
  if (handle) return '"hover"';
  if (leadsOn(target?.closest("a"))) return '"click and leave"';
  const near = [target, target?.parentElement, target?.parentElement?.parentElement];
  return near.some((element) => element && (hiddenMenuOf(element) || opensPopup(element))) ? '"hover first"' : '"click"';
}

function hasOpened() {
  snapshot(false);
  return String(opened.some(({ input }) => input === beforeInput));
}

// True once for a new layer in front with no words to tap and no field. If it goes with the mouse, it was a tooltip.
function mayBeTooltip(floats) {
  const [layer, node] = [opened.at(-1), floats.find(({ element }) => element === inFront)];
  if (!node || layer?.element !== inFront || layer.tried) return false;
  layer.tried = true;
  const offers = (one) => one.attrs.editable || (one.attrs.clickable && some(one, ({ attrs }) => attrs.text));
  return !shown(node).some((child) => some(child, offers));
}

const forgetInput = () => (beforeInput = null);

// Marks the front layer in the tree.
function markFront({ dialogs, floats, content, handles, dimmed, obstacles }) {
  const nodes = new Map(floats.map((node) => [node.element, node]));
  opened = opened.filter(({ element }) => nodes.has(element) && hasControl(nodes.get(element)));
  for (const node of beforeInput ? floats.toReversed() : []) {
    const known = opened.some(({ element, input }) => element === node.element || (input === beforeInput && within(node.element, element)));
    if (!known && wasLaidOver(node, content)) opened.push({ element: node.element, input: beforeInput });
  }
  const panels = floats.filter((node) => node.outermostFixed && speaks(node));
  const declared = dialogs.filter(speaks).pop();
  const last = nodes.get(opened.at(-1)?.element);
  const overDeclared = last && !(declared && (within(declared.element, last.element) || !isOnTop(last)));
  const undeclared = dimmed ? panels.sort((a, b) => area(a.box) - area(b.box)).pop() : panels.find((node) => isPopover(node, obstacles));
  let front = overDeclared ? last : (declared ?? undeclared);
  // A sign-in form with nothing to tap behind it is the page, however it is drawn.
  const signIn = front && some(front, ({ attrs }) => attrs.password);
  if (signIn && content.every(({ element, tappable }) => !tappable || within(element, front.element))) front = null;

  for (const dialog of dialogs) if (dialog !== front) dialog.attrs.role = "group";
  if (front && !dialogs.includes(front)) Object.assign(front.attrs, front === undeclared && !some(front, isMenu) ? { role: "dialog" } : { floating: true });
  inFront = front?.element;
  const layers = [...opened.map(({ element }) => element), inFront].filter(Boolean);
  for (const one of content) one.layer = layers.findLast((layer) => within(one.element, layer));
  latest = { floats: new Set(floats.filter(hasControl).map((node) => node.element)), content, handles, page: location.pathname };
  return Boolean(front);
}

function wasLaidOver(node, content) {
  const { element, box } = node;
  if (beforeInput.floats.has(element) || !hasControl(node) || element.closest(MESSAGES)) return false;
  const menu = some(node, isMenu);
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const bar = width > 0.9 * innerWidth && height < 0.15 * innerHeight;
  const wasThere = beforeInput.content.some((one) => within(one.element, element));
  // Typing can bring up anything, but only a list of suggestions takes the next tap.
  if (bar || wasThere || (!menu && (!beforeInput.target || height < 28 || !isOpaque(node))) || !isOnTop(node)) return false;
  // What a panel replaces is gone, and what it pushes aside has moved.
  const around = beforeInput.content.filter(({ layer }) => !layer || within(element, layer)); // other layers may close
  const under = around.filter((one) => holds(box, middle(one.box)));
  if (under.length) return under.filter(hasStayed).length * 2 > under.length;
  // Over an empty place, it must be all that has changed, and look apart from the page.
  const kept = around.filter(hasStayed).length;
  const others = content.filter((one) => !within(one.element, element) && !opened.some((layer) => within(one.element, layer.element)));
  const stayed = beforeInput.page === location.pathname && kept >= 0.7 * (Math.max(others.length, around.length) - 1);
  const hangsOut = area(cut(box, rectOf(parentOf(element)))) < 0.7 * area(box);
  const raised = [node, ...shown(node)].some((one) => styleOf(one.element).boxShadow !== "none");
  return stayed && (menu || hangsOut || raised || styleOf(element).position === "fixed");
}

const rectOf = (element) => boxOf(element.getBoundingClientRect(), [0, 0]);

function hasStayed({ element, box }) {
  if (element.ownerDocument !== document) return Boolean(element.ownerDocument.defaultView); // unless its frame moved on
  const now = rectOf(element);
  return element.checkVisibility({ visibilityProperty: true }) && Math.hypot(now[0] - box[0], now[1] - box[1]) < 20;
}

function isOpaque(node) {
  const { backgroundColor, backgroundImage } = styleOf(node.element);
  if (backgroundImage !== "none" || !/^rgba.* 0(\.[0-6]\d*)?\)$|\/ 0(\.[0-6]\d*)?\)$/.test(backgroundColor)) return true;
  return shown(node).filter(isOpaque).reduce((sum, child) => sum + area(cut(child.box, node.box)), 0) > 0.7 * area(node.box);
}

const isOnTop = ({ element, box }) =>
  element.ownerDocument !== document ||
  SPOTS.some(([x, y]) => within(elementAt(document, box[0] + (box[2] - box[0]) * x, box[1] + (box[3] - box[1]) * y), element));

// A box with controls that hangs over the middle of the page, as a date picker does.
function isPopover(panel, obstacles) {
  const hangs = panel.box[1] > 0 && panel.box[3] < innerHeight && holds(panel.box, middle(viewport));
  return hangs && obstacles.some((element) => within(element, panel.element)) && hasControl(panel);
}

let closing = null; // the layer that Back is to close
let asItWas = ""; // its place and the time of the page's latest change, when Back began
const looks = () => `${rectOf(closing)} ${state.lastChange?.()}`;

function beginClosing() {
  [closing, beforeInput] = [inFront, null];
  state.noteInput?.();
  asItWas = closing && looks();
  return "true";
}

// A snapshot of a large page is slow, so it is taken only where the answer is not plain.
function isStillOpen() {
  if (!closing?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return "false";
  if (looks() !== asItWas) snapshot(false);
  return String(inFront === closing);
}

// Where a tap may close the layer, or null: `outside` it on nothing, on its `close` button, or on its `opener`.
function closingPoint(way) {
  const free = (element) => {
    const point = element && middle(cut(rectOf(element), viewport));
    return point && within(elementAt(document, ...point), element) ? point : null;
  };
  if (way === "close") return JSON.stringify([...closing.querySelectorAll("*")].filter(isCloseButton).map(free).find(Boolean) ?? null);
  if (way === "opener") {
    // Only the button that a menu hangs from is taken for a toggle. A second tap on another might act twice.
    const target = opened.find(({ element }) => element === closing)?.input.target;
    const [left, top, right, bottom] = rectOf(closing);
    const near = target && area(cut(rectOf(target), [left - 30, top - 30, right + 30, bottom + 30])) > 0;
    return JSON.stringify(near || target?.closest("[aria-expanded=true]") ? free(target) : null);
  }
  const steps = [0.5, 0.01, 0.99, 0.25, 0.75, 0.1, 0.9];
  const points = steps.flatMap((y) => steps.map((x) => [Math.round(x * innerWidth), Math.round(y * innerHeight)]));
  return JSON.stringify(points.find(isInert) ?? null);
}

// The glass round a dialog, or a place where nothing would take a tap.
function isInert(point) {
  const hit = elementAt(document, ...point);
  if (!hit || hit.localName === "iframe") return false;
  if (isGlass(hit)) return hit !== closing || !hit.matches("dialog");
  if (within(hit, closing) || hit.closest("label, canvas, svg")) return false;
  for (let element = hit; element; element = parentOf(element)) {
    const tap = scriptedTap(element, styleOf(element));
    if (isControl(element) || tap === "sure" || (tap && area(rectOf(element)) * 3 < area(viewport))) return false;
  }
  return true;
}

function isCloseButton(element) {
  if (!(isControl(element) || scriptedTap(element, styleOf(element))) || leadsOn(element) || isEditable(element)) return false;
  if (submission(element) === "post") return false;
  const words = squeeze(element.innerText) || ariaName(element) || titleOf(element);
  const names = `${attribute(element, "id")} ${attribute(element, "class")} ${element.getAttributeNames().join(" ")}`;
  // "Close issue" has more words, and is no way out.
  return /^([×✕✖x]|close|cancel|关闭|取消)$/i.test(words) || (!words.includes(" ") && words.length < 12 && /(close|dismiss|cancel)( |$)/i.test(names));
}

// The page as a tree of what is on the screen, in the attributes of an Android dump. Runs after meaning.js.
// An element that is not on the screen is only its tag name, which keeps `:nth-child` and `tr[40]` true.

const MAX_DEPTH = 400;
const LONG_LIST = 50;
const MAX_TEXT = 2000;
const SPOTS = [[0.5, 0.5], [0.5, 0.85], [0.5, 0.15], [0.15, 0.5], [0.85, 0.5]];
const COPIED = /^(data-.*|aria-.*|title|alt|for|name|type)$/;
const MENUS = "nav, aside, th, label, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=columnheader]";
const OPAQUE = new Set(["svg", "select", "textarea", "video", "audio", "canvas", "object", "progress"]);

const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const join = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const area = (box) => Math.max(box[2] - box[0], 0) * Math.max(box[3] - box[1], 0);
const seen = (box) => box[2] - box[0] > 2 && box[3] - box[1] > 2;
const boxOf = (rect, [x, y]) => [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y].map(Math.round);
const shown = (node) => node.children.filter((child) => child.box);
const some = (node, test) => test(node) || shown(node).some((child) => some(child, test));
const speaks = (node) => some(node, ({ attrs }) => attrs.text || attrs.clickable);

// What one snapshot gathers on its way.
let viewport, headline, dialogs;
let floats; // the nodes that are out of the flow, inner ones first
let content; // the elements with words or taps, covered or not, and their boxes
let handles; // the boxes where a tap only rests the mouse
let dimmed; // whether a control lies under tinted glass
let obstacles; // elements that were found to lie over others
let told; // inline elements whose text went to the element round them

function snapshot(onlyIfLoaded) {
  if (!document.documentElement || (onlyIfLoaded && document.readyState !== "complete")) return null;
  [viewport, headline] = [[0, 0, innerWidth, innerHeight], findHeadline()];
  [dialogs, floats, content, handles, dimmed, obstacles, told] = [[], [], [], [], false, [], new Set()];
  const root = visit(document.documentElement, placeOf(document, [0, 0], viewport));
  const front = markFront({ dialogs, floats, content, handles, dimmed, obstacles });
  root.attrs["document-title"] = squeeze(document.title).slice(0, MAX_TEXT);
  root.attrs["page-title"] = headline && squeeze(headline.innerText.trim().split("\n")[0]).slice(0, MAX_TEXT);
  state.elements = [];
  return `{"root": ${asJson(root)}, "dialog": ${front}, "mayBeTooltip": ${mayBeTooltip(floats)}, "foreignFrame": ${foreignFrame()}}`;
}

// The box of a frame of another origin that is laid over the page and keeps every tap from it, or null.
function foreignFrame() {
  const frame = elementAt(document, ...middle(viewport));
  if (frame?.localName !== "iframe" || frame.contentDocument) return null;
  const isLaidOver = (element) => element && (styleOf(element).position === "fixed" || isLaidOver(parentOf(element)));
  const reachable = content.some(({ element, tappable, box }) => tappable && within(elementAt(document, ...middle(box)), element));
  return isLaidOver(frame) && !reachable ? `[${rectOf(frame)}]` : null;
}

// Arrays are written by hand, since old libraries give them a `toJSON` that spoils them.
function asJson({ element, box, attrs, children }) {
  state.elements.push(element);
  const tag = JSON.stringify(element.localName);
  return box ? `[${tag}, [${box}], ${JSON.stringify(attrs)}, [${children.map(asJson)}]]` : `[${tag}]`;
}

const placeOf = (doc, corner, clip) => ({ doc, corner, clip, absoluteClip: clip, fixedClip: clip, depth: 0, kin: "" });

// `place` is what an element inherits: its clips, the fixed layer that it is in, and the control that it is part of.
function visit(element, place) {
  const style = styleOf(element);
  const node = { element, box: null, attrs: {}, children: [] };
  if (!isDrawn(element, style) || place.depth > MAX_DEPTH) return node;
  const root = element === place.doc.documentElement;
  const clip = { fixed: place.fixedClip, absolute: place.absoluteClip }[style.position] ?? place.clip;
  const whole = root ? clip : boxOf(boxHolder(element).getBoundingClientRect(), place.corner);
  const own = cut(whole, clip);
  const visible = style.visibility === "visible" && seen(own);
  // What is out of view can hold a fixed box that is not. A row of a long list hardly does, and there may be thousands.
  if (!seen(own) && seen(whole) && place.crowded) return node;
  const mark = hiddenMarkOf(element);
  // A link inside a <button> is one control with it, since a tap on the link presses the button too.
  // A menu that hangs from the button is not.
  const control = Boolean(mark) || (isControl(element) && !place.inButton);
  const inner = placeInside(element, style, place, clip, own, control);
  const text = visible ? textOf(element, style) : "";
  node.children = childElements(element, inner, visible);

  const boxes = shown(node).map((child) => child.box);
  if (!visible && !boxes.length) return node;
  node.box = visible ? own : boxes.reduce(join);
  const tap = control || place.control ? "" : scriptedTap(element, style);
  const tappable = style.pointerEvents !== "none" && (control || (Boolean(tap) && standsAlone(node, tap, text)));
  if (tappable || text) content.push({ element, tappable, box: whole });
  if (tappable) {
    node.box = uncovered(boxHolder(element), tapBox(element, style, node.box, boxes, clip, place), place);
    if (!node.box) return node;
  }
  const hovers = !tappable && !place.control && opensOnHover(node, text);
  const readable = text && (tappable || !underLayer(element, node.box, inner));
  describe(node, style, inner, { text: readable ? text : "", tappable: tappable || Boolean(hovers), mark });
  if (hovers?.link) addHandle(node, hovers.link);
  noteLayer(node, style, place);
  return node;
}

// The input of a custom select is a few pixels wide until it has text, so the box round it stands for it.
function boxHolder(element) {
  if (element.localName !== "input" || !isEditable(element) || element.offsetWidth > 6 || element.offsetHeight < 8) return element;
  const near = [element.parentElement, element.parentElement?.parentElement, element.parentElement?.parentElement?.parentElement];
  return near.find((box) => box?.offsetWidth > 40 && box.offsetHeight < 80) ?? element;
}

// A small box with a hidden menu in it or after it, and no control of its own that could open that menu.
function opensOnHover(node, text) {
  if (node.box[3] - node.box[1] > 100 || !speaks({ ...node, attrs: { text } }) || !hiddenMenuOf(node.element)) return null;
  const controls = (one) => (one.attrs.clickable ? [one] : shown(one).flatMap(controls));
  const [link, ...more] = controls(node);
  if (link && (more.length || !leadsOn(link.element) || !node.element.contains(hiddenMenuOf(node.element)))) return null;
  return within(elementAt(node.element.ownerDocument, ...middle(node.box)), node.element) ? { link } : null;
}

// A link that also has a menu is two controls. Its right end becomes the one that opens the menu.
function addHandle(node, link) {
  const [left, top, right, bottom] = link.box;
  const edge = Math.round(right - 0.2 * (right - left));
  [node.box, link.box] = [link.box, [left, top, edge, bottom]];
  node.attrs["content-desc"] = `${squeeze(spoken(link.element))} ▾`;
  handles.push({ box: [edge, top, right, bottom] });
}

// A wordless box round controls takes their taps, and a tap on its rim would get past the guard that reads their words.
function standsAlone(node, tap, text) {
  const holdsControls = some(node, ({ attrs }) => attrs.clickable);
  const blank = !text && !speaks(node) && !node.element.querySelector("img, svg") && !ariaName(node.element) && node.box[2] - node.box[0] > 200;
  if (tap === "maybe") return !holdsControls && !blank && area(node.box) * 3 < area(viewport);
  const worded = (part) => !part.attrs.clickable && (part.attrs.text || shown(part).some(worded));
  return !holdsControls || Boolean(text || worded(node));
}

function isDrawn(element, style) {
  if (style.display === "none" || element.localName === "br") return false;
  if (style.opacity === "0" && !["input", "select"].includes(element.localName)) return false;
  // The content of a closed <details> has boxes, but is not painted.
  return style.display === "contents" || element.checkVisibility();
}

function placeInside(element, style, place, clip, own, control) {
  const root = element === place.doc.documentElement || element === windowScroller(place.doc);
  const clips = !root && !["inline", "contents"].includes(style.display);
  const [x, y] = [style.overflowX, style.overflowY].map((overflow) => clips && overflow !== "visible");
  const inside = [x ? own[0] : clip[0], y ? own[1] : clip[1], x ? own[2] : clip[2], y ? own[3] : clip[3]];
  const id = attribute(element, "id");
  const role = roleOf(element);
  const level = attribute(element, "aria-level") ?? /^h(\d)$/.exec(element.localName)?.[1] ?? "2";
  return {
    ...place,
    clip: inside,
    absoluteClip: style.position !== "static" || style.transform !== "none" ? inside : place.absoluteClip,
    layer: ["fixed", "sticky"].includes(style.position) ? element : place.layer,
    fixed: place.fixed || style.position === "fixed",
    control: place.control || control,
    inButton: element.localName === "button" || (place.inButton && !isOutOfFlow(element)),
    heading: role === "heading" && !namesSite(element) ? level : place.heading,
    landmark: landmarkOf(element, role, place.landmark),
    columnHead: place.columnHead || isColumnHead(element, role),
    // Rows of one list have the same line of tags above them. An id that is numbered or made up starts no line.
    kin: id && !control && !/[\d:=+«]/.test(id) && !hasTwin(element) ? id : `${place.kin} ${element.localName}`,
    depth: place.depth + 1,
  };
}

const hasTwin = (element) =>
  [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && element.classList[0] && other.classList[0] === element.classList[0],
  );

function childElements(element, inner, visible) {
  if (OPAQUE.has(element.localName) || isEditable(element)) return [];
  if (element.localName === "iframe" || element.localName === "frame") {
    const doc = visible && element.contentDocument; // null for a frame of another origin
    if (!doc?.documentElement) return [];
    const [x, y] = frameCorner(element);
    const corner = [inner.corner[0] + x, inner.corner[1] + y];
    const clip = cut(boxOf({ left: 0, top: 0, right: element.clientWidth, bottom: element.clientHeight }, corner), inner.clip);
    const outer = { element, place: inner };
    return [visit(doc.documentElement, { ...placeOf(doc, corner, clip), depth: inner.depth, kin: inner.kin, outer })];
  }
  const elements = childrenOf(element).filter((child) => child.nodeType === Node.ELEMENT_NODE);
  const place = { ...inner, crowded: elements.length > LONG_LIST };
  return elements.map((child) => visit(child, place));
}

// A sentence with <b> and <span> in it is one text, and it belongs to the element round it.
function textOf(element, style) {
  if (told.has(element)) return "";
  if (element.localName === "input" || isEditable(element)) return valueOf(element);
  if (element.localName === "svg") return [...element.querySelectorAll("text")].map((t) => squeeze(t.textContent)).join("\n");
  if (OPAQUE.has(element.localName) || element.localName === "iframe" || style.fontSize === "0px") return "";
  const pieces = [];
  const parts = [];
  gather(element, style, pieces, parts);
  const worded = pieces.filter(({ text }) => text.trim());
  const [only] = worded;
  if (!only || (worded.length === 1 && only.owner !== element && styleOf(only.owner).display !== "contents")) return "";
  for (const part of parts) told.add(part);
  const lines = pieces.map(({ text }) => text).join("").split("\n").map(squeeze).filter(Boolean);
  // What stands between two links is often a mere separator.
  const separated = pieces.some(({ owner }) => !owner);
  return lines.filter((line) => !separated || /[\p{L}\p{N}]/u.test(line)).join("\n").slice(0, MAX_TEXT);
}

function gather(element, style, pieces, parts) {
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.TEXT_NODE) pieces.push({ text: asPainted(child.data, style), owner: element });
    if (child.nodeType !== Node.ELEMENT_NODE) continue;
    const look = styleOf(child);
    if (look.display === "none" || look.visibility !== "visible") continue;
    const inline = ["inline", "contents"].includes(look.display) && !OPAQUE.has(child.localName);
    if (inline && child.localName !== "br" && child.localName !== "label" && !isControl(child) && !scriptedTap(child, look)) {
      parts.push(child);
      gather(child, look, pieces, parts);
    } else {
      pieces.push({ text: "\n" });
    }
  }
}

function asPainted(data, { whiteSpace, textTransform }) {
  const text = whiteSpace.startsWith("pre") ? data : data.replace(/\s+/g, " ");
  if (textTransform === "capitalize") return text.replace(/(?<=^|\s)\p{L}/gu, (first) => first.toUpperCase());
  return textTransform === "uppercase" ? text.toUpperCase() : textTransform === "lowercase" ? text.toLowerCase() : text;
}

// The middle of a link that wraps may lie between its lines, and a link round a picture is only a line high.
function tapBox(element, style, box, childBoxes, clip, place) {
  if (style.display !== "inline") return box;
  const lines = [...element.getClientRects()].map((rect) => cut(boxOf(rect, place.corner), clip));
  return [...lines, ...childBoxes].filter(seen).sort((a, b) => area(b) - area(a))[0] ?? box;
}

// What a finger would touch in place of the element, if anything.
function obstacle(element, x, y, place) {
  const hit = elementAt(place.doc, x - place.corner[0], y - place.corner[1]);
  const labelled = hit?.closest("label")?.control === element;
  if (hit && !labelled && !within(hit, element) && !within(element, hit)) {
    obstacles.push(hit);
    return hit;
  }
  return place.outer && obstacle(place.outer.element, x, y, place.outer.place);
}

// The box, or a part of it with a free middle; null if all of it is covered.
function uncovered(element, [left, top, right, bottom], place) {
  let over;
  for (const [across, down] of SPOTS) {
    const [x, y] = [left + (right - left) * across, top + (bottom - top) * down];
    over = obstacle(element, x, y, place);
    if (over) continue;
    const [reach, drop] = [Math.min(x - left, right - x), Math.min(y - top, bottom - y)];
    return [x - reach, y - drop, x + reach, y + drop].map(Math.round);
  }
  dimmed ||= place.doc.elementsFromPoint(left - place.corner[0], top - place.corner[1]).some(isGlass);
  return null;
}

function isGlass(element) {
  const { position, backgroundColor, opacity } = styleOf(element);
  const tinted = /^rgba.* 0\.\d+\)$|\/ 0\.\d+\)$/.test(backgroundColor) || opacity < 1;
  const covers = area(cut(boxOf(element.getBoundingClientRect(), [0, 0]), viewport)) > 0.85 * area(viewport);
  return tinted && covers && ["fixed", "absolute"].includes(position);
}

// Text is hidden only by a fixed or sticky layer. What else lies over it is mostly a link stretched over a card.
function underLayer(element, box, place) {
  let over = obstacle(element, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, place);
  while (over && !["fixed", "sticky"].includes(styleOf(over).position)) over = parentOf(over);
  return Boolean(over) && !within(element, over);
}

function noteLayer(node, style, place) {
  if (/dialog$/.test(node.attrs.role)) {
    // One that holds another is behind it.
    dialogs.splice(dialogs.some((other) => within(other.element, node.element)) ? 0 : dialogs.length, 0, node);
  }
  node.outermostFixed = style.position === "fixed" && !place.fixed;
  if (isOutOfFlow(node.element)) floats.push(node);
}

function describe(node, style, place, { text, tappable, mark }) {
  const { element, attrs } = node;
  const input = mark ?? element;
  const role = roleOf(input);
  const editable = isEditable(element);
  const pressed = attribute(element, "aria-pressed");
  const checkable = isMark(input) || MARKED_ROLES.has(role) || role === "option" || pressed !== null;
  const isOn = (name) => attribute(element, `aria-${name}`) === "true";
  const axes = scrollAxes(element, style);
  const href = role === "link" || element.localName === "a" ? attribute(element, "href") : null;
  for (const { name, value } of element.attributes) if (COPIED.test(name)) attrs[name] = value.slice(0, 200);
  Object.assign(attrs, {
    text,
    "resource-id": attribute(element, "id"),
    "content-desc": nameOf(node, text, tappable, editable),
    hint: editable && (attribute(element, "placeholder") ?? attribute(element, "aria-placeholder")),
    role,
    label: labelOf(input),
    "heading-level": text && place.heading,
    headline: text && place.heading && within(element, headline),
    landmark: (text || tappable) && place.landmark,
    "column-head": place.columnHead,
    // A menu that the server sends is still the app's own.
    "from-reply": text && !editable && state.cameInReply?.(text) && !element.closest(MENUS),
    "input-type": element.localName === "input" && element.type,
    "html-class": squeeze(attribute(element, "class")),
    href,
    link: href !== null && typeof element.href === "string" && element.href,
    submits: tappable && submission(element),
    kin: tappable && `${place.kin} ${[...element.classList].find((name) => !CHOSEN.test(name)) ?? ""}`,
    clickable: tappable,
    editable,
    expanded: tappable && expansion(element),
    checkable,
    checked: checkable && (isMark(input) ? input.checked : ["checked", "pressed", "selected"].some(isOn)),
    selected: role === "tab" ? isOn("selected") : tappable && isChosenTab(element),
    password: editable && (element.type === "password" || (style.webkitTextSecurity ?? "none") !== "none"),
    focused: editable && element.getRootNode().activeElement === element,
    disabled: tappable && (input.matches(":disabled") || Boolean(element.closest("[aria-disabled=true], [inert]"))),
    scrollable: axes.down || axes.sideways,
    // A document is a list however short it is today, or its length would decide which page it is.
    "scroll-axis": axes.down || axes.grows ? "down" : axes.sideways && "sideways",
    pinned: ["fixed", "sticky"].includes(style.position),
    cut: tappable && cutEdge(element, place),
  });
  if (tappable) Object.assign(attrs, formFacts(input));
  if (attrs.password && text) attrs.text = "••••••";
  if (["submit", "button", "reset", "radio", "checkbox"].includes(element.type)) attrs.value = attribute(element, "value");
}

function cutEdge(element, place) {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (place.layer || place.outer || height * 2 > innerHeight) return "none";
  return top < -2 && scrollY > 0 ? "top" : bottom > innerHeight + 2 ? "bottom" : "none";
}

function nameOf(node, text, tappable, editable) {
  const { element } = node;
  if (element.localName === "img") return ariaName(element) || squeeze(element.alt);
  // The name of a region or a table is not on the screen, and would pass for its text.
  if (!tappable) return speaks(node) ? "" : ariaName(element);
  const named = ariaName(element);
  if (named || (editable ? labelOf(element) : text || some(node, ({ attrs }) => attrs.text))) return named;
  return (!editable && (labelOf(element) || squeeze(spoken(element)))) || titleOf(element);
}

const titleOf = (element) => squeeze(attribute(element, "title") ?? element.querySelector("[title]")?.getAttribute("title"));

// Draws the map: a card for each page, at the column and row that layout.py gave it, and lines for the flows.

const CARD = { width: mapData.aspect < 1 ? 220 : 112, name: 44 };
CARD.picture = Math.round(CARD.width * Math.min(2.3, mapData.aspect));
CARD.height = CARD.picture + CARD.name;
const COLUMN = CARD.width + 32;
const ABOVE = 58; // from the line that joins a row's cards down to them: the label and the arrowhead
const ROW = CARD.height + ABOVE + 16;
const MARGIN = 40;
const READABLE = 0.7;
const [NEAR, FAR] = [0.52, 0.27]; // below these scales, labels and then names give way
const SPACING_FOR_NAME = 80; // from afar, a page with so many pixels to its neighbours keeps its name
const PICTURES_AT_ONCE = 60;
const MOST_PICTURES = 450; // more than this on show at once are too small to be worth decoding

const middleOf = (column) => MARGIN + (column + 0.5) * COLUMN;
for (const page of mapData.pages) {
  page.x = middleOf(page.column);
  page.y = MARGIN + ABOVE + page.row * ROW;
  page.box = { x: page.x - COLUMN / 2, y: page.y - ABOVE, width: COLUMN, height: CARD.height + ABOVE };
}
const canvas = {
  width: mapData.pages.reduce((most, page) => Math.max(most, page.x), 0) + COLUMN / 2 + MARGIN,
  height: mapData.pages.reduce((most, page) => Math.max(most, page.y), 0) + CARD.height + MARGIN,
};
const panZoom = new PanZoom($("viewport"), canvas, redrawFor);
const home = mapData.pages.find((page) => page.entry === "launch") ?? mapData.pages[0];
const inReadingOrder = [...mapData.pages].sort((a, b) => a.row - b.row || a.x - b.x);
inReadingOrder.forEach((page, at) => {
  const beside = [inReadingOrder[at - 1], inReadingOrder[at + 1]].filter((other) => other?.row === page.row);
  page.spacing = Math.min(canvas.width, ...beside.map((other) => Math.abs(other.x - page.x)));
});
let tabStop = home;
let otherFlows = [];
let loading;

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function lineInto({ parent, x, y, gutter }) {
  const foot = parent.y + CARD.height;
  const round = gutter == null ? "" : `H${middleOf(gutter)}V${y - ABOVE}`;
  return `M${parent.x} ${foot}V${parent.y + ROW - ABOVE}${round}H${x}V${y - 8}`;
}

function card(page) {
  const label = ENTRIES[page.entry] ?? arrowLabel(page.into);
  const crashes = page.findings.some((item) => item.group.kind === "crash");
  page.image = h("img", { alt: "", draggable: "false", hidden: "" });
  page.card = h(
    "button.node",
    { "data-page": page.id, "aria-label": page.name, title: `${page.name} (${page.id})`, tabindex: page === home ? 0 : -1 },
    h(page.entry ? `span.arrow-label.entry-${page.entry}` : "span.arrow-label", { title: page.into?.label }, label),
    h("span.thumb", {}, page.image, crashes && h("span.flag", {}, "crash")),
    h("span.name", {}, page.name),
  );
  page.card.style.cssText = `left:${page.x - CARD.width / 2}px;top:${page.y}px;--spacing:${page.spacing}px`;
  return page.card;
}

function drawMap() {
  const sizes = { card: CARD.width, picture: CARD.picture, column: COLUMN, name: CARD.name };
  for (const [name, size] of Object.entries(sizes)) $("canvas").style.setProperty(`--${name}`, `${size}px`);
  const joined = mapData.pages.filter((page) => page.parent);
  $("tree").setAttribute("d", joined.filter((page) => !page.into.inferred).map(lineInto).join(""));
  $("tree-inferred").setAttribute("d", joined.filter((page) => page.into.inferred).map(lineInto).join(""));
  $("tree-heads").setAttribute("d", joined.map(({ x, y }) => `M${x - 5} ${y - 10}h10l-5 8z`).join(""));
  $("nodes").append(h("div", {}, mapData.pages.map(card)));
  const block = ({ x, y }) => `M${x - CARD.width / 2} ${y}h${CARD.width}v${CARD.picture}h${-CARD.width}z`;
  $("overview").setAttribute("viewBox", `0 0 ${canvas.width} ${canvas.height}`);
  $("overview").firstChild.setAttribute("d", mapData.pages.map(block).join(""));
  openingView();
}

/** Shows the whole map if it is readable so, or so wide that it wraps. Otherwise shows its top. */
function openingView() {
  if (panZoom.scaleToFit >= READABLE * 0.8 || mapData.pages.some((page) => page.gutter != null)) return panZoom.fit();
  const half = panZoom.width / 2 / READABLE;
  const x = canvas.width < 2 * half ? canvas.width / 2 : Math.max(half, Math.min(canvas.width - half, home.x));
  panZoom.centreOn(x, home.y - ABOVE - 10 + panZoom.height / 2 / READABLE, READABLE);
}

function redrawFor(view) {
  const { x, y, scale } = panZoom;
  $("canvas").style.transform = `translate(${x}px,${y}px) scale(${scale})`;
  $("canvas").dataset.detail = scale > NEAR ? "near" : scale > FAR ? "middle" : "far";
  $("canvas").style.setProperty("--pixel", scale > NEAR ? null : `${1 / scale}px`);
  for (const page of mapData.pages) page.card.classList.toggle("named", scale <= FAR && page.spacing * scale > SPACING_FOR_NAME);
  placeLabels(view);
  for (const [key, value] of Object.entries(view)) $("overview").lastChild.setAttribute(key, value);
  $("overview").classList.toggle("idle", panZoom.shows({ x: MARGIN, y: MARGIN, width: canvas.width - 2 * MARGIN, height: canvas.height - 2 * MARGIN }));
  const onShow = mapData.pages.filter(
    ({ box }) => box.x + COLUMN > view.x && box.x < view.x + view.width && box.y + ROW > view.y && box.y < view.y + view.height,
  );
  const waiting = onShow.filter(({ image, views }) => image.hidden && views.length);
  clearTimeout(loading);
  if (waiting.length <= PICTURES_AT_ONCE) showPictures(waiting, "auto");
  else if (waiting.length <= MOST_PICTURES) loading = setTimeout(showPictures, 150, waiting, "async");
}

function showPictures(waiting, decoding) {
  for (const { image, views } of waiting) Object.assign(image, { decoding, src: pictures[views[0].picture], hidden: false });
}

/** A curve between the facing sides of two cards, and its arrowhead. */
function curve(from, to) {
  const side = to.x >= from.x ? 1 : -1;
  const facing = Math.abs(to.x - from.x) < COLUMN * 0.99 ? side : -side;
  const [x1, y1] = [from.x + (side * CARD.width) / 2, from.y + CARD.picture * 0.62];
  const [x2, y2] = [to.x + facing * (CARD.width / 2 + 12), to.y + CARD.picture / 2];
  const reach = Math.min(260, Math.hypot(x2 - x1, y2 - y1) / 3);
  const sag = from.row === to.row && Math.abs(x2 - x1) > COLUMN ? CARD.picture * 0.4 : 0;
  return [
    svg("path", { d: `M${x1} ${y1}C${x1 + side * reach} ${y1 + sag} ${x2 + facing * reach} ${y2} ${x2} ${y2}` }),
    svg("path", { class: "head", d: `M${x2} ${y2 - 6}v12l${-facing * 11} -6z` }),
  ];
}

function drawOtherFlows(page) {
  const labels = new Map();
  for (const flow of page?.leaving ?? []) {
    const target = pages.get(flow.target);
    if (target.into !== flow && target !== page) labels.set(target, [...(labels.get(target) ?? []), flow]);
  }
  $("others").replaceChildren();
  $("other-labels").replaceChildren();
  otherFlows = [...labels].map(([target, leading]) => {
    const arrow = svg("g", { class: leading.every((flow) => flow.inferred) ? "inferred" : "" });
    arrow.append(...curve(page, target));
    $("others").append(arrow);
    const words = [...new Set(leading.map(arrowLabel))].join(", ");
    const label = $("other-labels").appendChild(h("span.arrow-label", { "data-page": target.id }));
    return { target, words, label, path: arrow.firstChild };
  });
  panZoom.pan(0, 0);
}

function placeLabels(view) {
  const taken = [];
  for (const flow of otherFlows) {
    const at = labelPoint(flow, view);
    const width = flow.label.offsetWidth;
    const covers = (other) => Math.abs(other.x - at.x) < (other.width + width) / 2 && Math.abs(other.y - at.y) < 26;
    const inward = at.y > view.y + view.height / 2 ? -13 : 13;
    while (taken.some(covers)) at.y += inward;
    taken.push({ ...at, width });
    flow.label.style.cssText = `left:${at.x}px;top:${at.y - 11}px`;
  }
}

/** Where a flow's label goes: on the page that it opens or, if that is out of sight, where the arrow leaves the window. */
function labelPoint({ target, words, label, path }, view) {
  const inSight = ({ x, y }, edge) => x > view.x + edge && x < view.x + view.width - edge && y > view.y + 24 && y < view.y + view.height - 24;
  let at = { x: target.x, y: target.y + CARD.picture / 2 };
  const away = !inSight(at, 0);
  if (away) {
    const length = path.getTotalLength();
    for (let part = 1; part >= 0 && !inSight(at, 130); part -= 0.01) at = path.getPointAtLength(length * part);
  }
  label.textContent = away && words !== target.name ? `${words} → ${target.name}` : words;
  label.classList.toggle("away", away);
  return { x: at.x, y: at.y };
}

function selectOnMap(page) {
  const way = wayTo(page);
  if (page) reveal(page);
  drawOtherFlows(page);
  const near = new Set([...way, ...(page?.leaving ?? []).map((flow) => pages.get(flow.target))]);
  for (const other of mapData.pages) {
    other.card.classList.toggle("dimmed", otherFlows.length > 0 && !near.has(other));
    other.card.classList.toggle("on-way", way.includes(other));
    other.card.ariaCurrent = other === page ? "true" : null;
  }
  $("way").setAttribute("d", way.slice(1).map(lineInto).join(""));
}

function reveal(page) {
  tabStop.card.tabIndex = -1;
  (tabStop = page).card.tabIndex = 0;
  panZoom.pan(0, 0);
  if (!panZoom.width || (panZoom.scale > NEAR && panZoom.shows(page.box))) return;
  panZoom.centreOn(page.x, page.y + CARD.height / 2, Math.max(panZoom.scale, READABLE));
}

function neighbour(page, key) {
  const at = inReadingOrder.indexOf(page);
  const nearest = [...page.children].sort((a, b) => a.row - b.row || Math.abs(a.x - page.x) - Math.abs(b.x - page.x));
  return {
    ArrowUp: page.parent,
    ArrowDown: nearest[0],
    ArrowLeft: inReadingOrder[at - 1],
    ArrowRight: inReadingOrder[at + 1],
    Home: home,
  }[key];
}

const pageOf = (event) => pages.get(event.target.closest("[data-page]")?.dataset.page);

$("nodes").addEventListener("keydown", (event) => {
  const next = !event.altKey && !event.metaKey && neighbour(pageOf(event), event.key);
  if (!next) return;
  event.preventDefault();
  next.card.focus({ preventScroll: true });
});
$("nodes").addEventListener("focusin", (event) => event.target.matches(":focus-visible") && reveal(pageOf(event)));
$("zoom-in").addEventListener("click", () => panZoom.zoom(1.35));
$("zoom-out").addEventListener("click", () => panZoom.zoom(1 / 1.35));
$("zoom-fit").addEventListener("click", () => panZoom.fit());
for (const type of ["pointerdown", "pointermove"]) {
  $("overview").addEventListener(type, (event) => {
    if (event.buttons !== 1) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform($("overview").getScreenCTM().inverse());
    panZoom.centreOn(point.x, point.y);
  });
}

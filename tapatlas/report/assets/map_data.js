// Reads the map's data, links its pages, flows and findings to each other, and puts a route into words.

const mapData = JSON.parse($("map-data").textContent);
const pages = new Map(mapData.pages.map((page) => [page.id, page]));
const flows = new Map(mapData.flows.map((flow) => [flow.id, flow]));

for (const page of mapData.pages) Object.assign(page, { children: [], leaving: [], arriving: [], findings: [] });
for (const flow of mapData.flows) {
  pages.get(flow.source)?.leaving.push(flow);
  pages.get(flow.target).arriving.push(flow);
}
for (const page of mapData.pages) {
  page.texts.forEach((text, at) => (text.id = `text-${at + 1}`));
  page.into = flows.get(page.into);
  page.parent = pages.get(page.into?.source);
  page.parent?.children.push(page);
}
for (const group of mapData.findings) {
  for (const item of group.items) {
    item.group = group;
    pages.get(item.page)?.findings.push(item);
  }
}

const ENTRIES = { launch: "Launch", link: "Deep link", activity: "Activity", manual: "Captured by hand", unknown: "No known way here" };
const VERBS = { tap: "Tap", hold: "Long-press", enter: "Press Enter in", link: "Open the link", activity: "Start the activity" };

/** `partId` is the id of one of the page's controls or display texts. */
const address = (pageId, partId) => "#" + [pageId, partId].filter(Boolean).map(encodeURIComponent).join("/");
const pageLink = (page) => h("a", { href: address(page.id) }, page.name);

/** The pages from a root of the map down to this one. */
function wayTo(page) {
  const way = [];
  for (; page; page = page.parent) way.push(page);
  return way.reverse();
}

function arrowLabel(flow) {
  const prefix = { hold: "hold: ", enter: "Enter: " }[flow.gesture] ?? "";
  if (flow.anyItem) return `${prefix}any item`;
  return prefix + (flow.byIcon ? "icon" : flow.label);
}

/** Returns the words that bring a control or a text of a page into sight. Empty if it shows at once. */
function scrollingTo(page, part) {
  const view = page?.views.find(({ path }) => path === part?.view);
  if (view?.cause === "sideways") return "Swipe sideways";
  const swipes = part?.scrolls || view?.scrolls;
  if (!swipes) return "";
  return swipes === 1 ? "Scroll down" : `Scroll down ${swipes} times`;
}

/** Returns the sentence that scrolls to a page's control, or null if there is no need. */
function scrollStep(pageId, elementId) {
  const page = pages.get(pageId);
  const scrolling = scrollingTo(page, page?.elements.find(({ id }) => id === elementId));
  return scrolling ? `${scrolling}. ` : null;
}

function step(flow) {
  const control = flow.element ? h("a", { href: address(flow.source, flow.element) }, flow.label) : flow.label;
  return [
    flow.leadUp.map(({ element, gesture, label }) => [scrollStep(flow.source, element), `${VERBS[gesture]} `, h("b", {}, label), ". "]),
    flow.inputs.map((label) => ["Fill in ", h("b", {}, label), ". "]),
    scrollStep(flow.source, flow.element),
    `${VERBS[flow.gesture]} ${flow.anyItem ? "any item, such as " : ""}`,
    h("b", {}, control),
    flow.inferred && [" ", h("span.badge", { title: "The same tab bar did this on other pages" }, "inferred")],
    flow.signedIn && [" ", h("span.badge", {}, "signed in")],
  ];
}

/** The way to a page as a numbered list, with `last` as one more step. */
function steps(page, last) {
  const first = { launch: "Launch the app", manual: "Go there by hand", unknown: "By a way that the dump lacks" };
  const each = wayTo(page).map((at) => {
    const arrival = at === page && !last ? h("span", {}, at.name) : pageLink(at);
    return h("li", {}, first[at.entry] ?? step(at.into), h("span.faint", {}, " → "), arrival);
  });
  return h("ol.steps", {}, each, last && h("li", {}, last));
}

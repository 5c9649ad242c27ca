// The panel of one page: its picture with each control outlined, and all that is known of it.

const OUTCOMES = {
  same: "changes this page",
  nothing: "does nothing",
  crash: "crashes the app",
  unreachable: "was not tried: the control was not found again",
};
const BADGES = {
  crash: ["bad", "crash"],
  dead: ["bad", "dead"],
  external_app_blocked: ["plain", "leaves the app"],
  input_required: ["warn", "needs input"],
  destructive_action_skipped: ["warn", "skipped"],
  unknown_effect_skipped: ["warn", "skipped"],
  excluded: ["warn", "excluded"],
  avoided: ["warn", "avoided"],
  setting_skipped: ["warn", "skipped"],
};
const EFFECTS = {
  opens: ["accent", "It only opens something"],
  changes: ["warn", "It changes something that can be undone"],
  commits: ["bad", "It may do what cannot be undone"],
  unknown: ["warn", "What it does is not known"],
};
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

const findingsOf = (page, element) => page.findings.filter((item) => item.element === (element?.id ?? null));
const flowsOf = (page, element) => page.leaving.filter((flow) => flow.element === element.id);
const badgeOf = (page, element) => findingsOf(page, element).map((item) => BADGES[item.group.kind]).find(Boolean);

function section(title, count, ...content) {
  return count !== 0 && h("section", {}, h("h3", {}, title, count && h("span.faint", {}, ` ${count}`)), content);
}

function findingNote(item) {
  return h(`p.remark.${item.group.tone}`, {}, h("span.toned", {}, `${item.group.title}: `), item.detail);
}

/** The crawl's option that closes a finding, ready to paste. */
function remedy(item) {
  const filled = item.remedy.startsWith("--input") ? ", with your value for VALUE" : "";
  return item.remedy && [h("h4", {}, `To have it tried, add to the crawl command${filled}`), copyable(item.remedy, "option")];
}

function effectNote({ effect, why, judgedLater }) {
  if (!effect) return null;
  const [tone, meaning] = EFFECTS[effect];
  const source = judgedLater && h("span.faint", {}, " (judged from the saved tree, after the crawl)");
  return h("p.remark.effect", {}, "Effect ", h(`span.badge.${tone}`, { title: meaning }, effect), why && ` because ${why}`, source);
}

function controlDetail(page, element) {
  const leads = flowsOf(page, element).map((flow) =>
    h("p", {}, `${flow.gesture === "enter" ? "Enter" : VERBS[flow.gesture]} opens `, pageLink(pages.get(flow.target)), flow.inferred && " (inferred)"),
  );
  const tried = element.attempts
    .filter(({ outcome }) => outcome !== "page")
    .map(({ gesture, outcome, target }) => h("p", {}, `${VERBS[gesture]} ${OUTCOMES[outcome] ?? `opens ${target || "another app"}`}.`));
  const remarks = findingsOf(page, element).filter((item) => !["dead", "external_app_blocked"].includes(item.group.kind) || !tried.length);
  const unknown = element.data ? "A row of data that was not among those tried." : "No move by this control is recorded.";
  return h(
    "div.control-detail",
    { id: "control" },
    leads,
    tried,
    effectNote(element),
    // A skip's reason is often the effect's own, which need not be said twice.
    remarks.map((item) => [item.detail !== element.why && findingNote(item), remedy(item)]),
    !leads.length && !tried.length && !remarks.length && h("p.faint", {}, unknown),
    h("h4", {}, "As a scenario's target"),
    copyable(element.target, "target"),
    h("p.faint", {}, h("code", {}, `${element.id} · ${element.kind}`)),
  );
}

function controlRow(page, element, chosen) {
  const target = pages.get(flowsOf(page, element)[0]?.target);
  const badge = badgeOf(page, element);
  const row = h(
    "button.control",
    { "data-element": element.id, "aria-expanded": chosen, onclick: () => go(page.id, chosen ? null : element.id) },
    h("span.label", {}, element.name),
    badge ? h(`span.badge.${badge[0]}`, {}, badge[1]) : target && h("span.leads", {}, `→ ${target.name}`),
  );
  return h("li", {}, row, chosen && controlDetail(page, element));
}

function controlMark(page, element, chosen) {
  const tone = badgeOf(page, element)?.[0] ?? (flowsOf(page, element).length ? "accent" : "plain");
  // The list beside the picture is the keyboard's way to the same controls.
  return h(`button.mark.${tone}`, {
    "data-element": element.id,
    "aria-label": element.name,
    "aria-pressed": chosen,
    title: element.name,
    tabindex: -1,
    onclick: () => go(page.id, element.id),
  });
}

/** Lays a mark over its box, which is in the pixels of the view's screen. */
function placed(mark, [left, top, right, bottom], view) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  Object.assign(mark.style, {
    left: percent(left, view.width),
    top: percent(top, view.height),
    width: percent(right - left, view.width),
    height: percent(bottom - top, view.height),
  });
  return mark;
}

/** Shows a screenshot as large as the window, until Esc or a click. */
function enlarge(page, view) {
  $("enlarged").replaceChildren(
    h("img", { src: pictures[view.picture], alt: `Screenshot of ${page.name}` }),
    h("p", {}, h("button", {}, "Close (Esc)"), h("a", { href: view.file, target: "_blank" }, "Open the original file")),
  );
  $("enlarged").showModal();
}

function figure(page, view, chosen) {
  if (!view) return h("figure", {}, h("p.empty", {}, "This page has no picture."));
  const area = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
  const largestFirst = page.elements.filter((element) => element.view === view.path).sort((a, b) => area(b) - area(a));
  const shot = h(
    "div.shot",
    {},
    h("img", { src: pictures[view.picture], alt: `${view.file ? "Screenshot" : "Wireframe"} of ${page.name}` }),
    largestFirst.map((element) => placed(controlMark(page, element, element === chosen), element.box, view)),
    page.texts.includes(chosen) && chosen.view === view.path && placed(h("span.mark.hit"), chosen.box, view),
  );
  shot.style.aspectRatio = `${view.width} / ${view.height}`;
  const turn = (other) => () => {
    whole.replaceWith(figure(page, other, chosen));
    $("page").querySelector(".views [aria-pressed=true]").focus();
  };
  const whole = h(
    "figure",
    {},
    shot,
    page.views.length > 1 &&
      h("div.views", {}, page.views.map((other) => h("button", { "aria-pressed": other === view, onclick: turn(other) }, other.caption))),
    h(
      "figcaption.faint",
      {},
      view.file ? h("button", { onclick: () => enlarge(page, view) }, "Enlarge the screenshot") : "A wireframe: there is no screenshot.",
    ),
  );
  return whole;
}

/** The rows of one list of data count as one way. */
function otherWays(page) {
  const key = (flow) => (flow.anyItem ? `${flow.source} ${flow.gesture}` : flow.id);
  const ways = new Map(page.arriving.map((flow) => [key(flow), flow]));
  if (page.into) ways.delete(key(page.into));
  return [...ways.values()];
}

/** The steps from the launch to the page, and on to `chosen` if that needs scrolling. It does not scroll with the rest. */
function wayHere(page, chosen) {
  const scrolling = scrollingTo(page, chosen);
  const last = scrolling && [`${scrolling} to `, h("b", {}, chosen.name ?? chosen.text)];
  return h("section.way", {}, h("h3", {}, "The way here"), steps(page, last));
}

/** `chosen` is one of the page's controls or display texts, which is then marked and scrolled to. */
function showPage(page, chosen) {
  const panel = $("page");
  const same = page && panel.dataset.page === page.id;
  const scrollers = () => [...panel.querySelectorAll(".body, figure, .facts")];
  const scrolled = same ? scrollers().map((part) => part.scrollTop) : [];
  const focused = same && panel.contains(document.activeElement) && (chosen?.id ?? document.activeElement.dataset.element);
  panel.hidden = !page;
  panel.dataset.page = page?.id ?? "";
  if (!page) return panel.replaceChildren();
  const view = page.views.find(({ path }) => path === chosen?.view) ?? page.views[0];
  const others = otherWays(page);
  const list = (items) => h("ul.listed", {}, items.map((item) => h("li", {}, item)));
  const facts = h(
    "div.facts",
    { tabindex: -1 },
    findingsOf(page).map(findingNote),
    section("Controls", page.elements.length, h("ul.controls", {}, page.elements.map((e) => controlRow(page, e, e === chosen)))),
    section("Other ways here", others.length, list(others.map((flow) => [flow.source && [pageLink(pages.get(flow.source)), ": "], step(flow)]))),
    section("Display texts", page.texts.length, list(page.texts.map((text) => (text === chosen ? h("mark", { id: "hit" }, text.text) : text.text)))),
    section("Merged duplicates", page.duplicates.length, list(page.duplicates.map(({ id, folder }) => [`${id} `, h("code.faint", {}, folder)]))),
  );
  const about = [page.id, page.shape !== "page" && page.shape, page.activity].filter(Boolean).join(" · ");
  panel.replaceChildren(
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, page.name), h("p.faint", { title: page.folder }, about)),
      h("button.icon", { "aria-label": "Close", title: "Close (Esc)", onclick: closePage }, "×"),
    ),
    wayHere(page, chosen),
    h(mapData.aspect < 1 ? "div.body.stacked" : "div.body", {}, figure(page, view, chosen), facts),
  );
  scrollers().forEach((part, at) => (part.scrollTop = scrolled[at] ?? 0));
  panel.ariaLabel = `The page ${page.name}`;
  const picture = panel.querySelector("figure");
  if (picture.scrollHeight > picture.clientHeight) picture.querySelector(".hit, .mark[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  $("control")?.parentElement.scrollIntoView({ block: "nearest" });
  $("hit")?.scrollIntoView({ block: "center" });
  [...facts.querySelectorAll(".control")].find((row) => row.dataset.element === focused)?.focus({ preventScroll: true });
}

$("enlarged").addEventListener("click", () => $("enlarged").close());

// The browser scrolls what has the focus, and neither the panel's frame nor its header can scroll.
$("page").addEventListener("keydown", (event) => {
  const scrolls = SCROLL_KEYS.includes(event.key) || (event.key === " " && event.target === $("page"));
  if (scrolls && !event.target.closest(".facts")) $("page").querySelector(".facts").focus({ preventScroll: true });
});

// Pointing at a control in the list lights it on the picture.
for (const type of ["mouseover", "focusin"]) {
  $("page").addEventListener(type, (event) => {
    const id = event.target.closest("[data-element]")?.dataset.element;
    for (const mark of $("page").querySelectorAll(".mark")) mark.classList.toggle("lit", Boolean(id) && mark.dataset.element === id);
  });
}

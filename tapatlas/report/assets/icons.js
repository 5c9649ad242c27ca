// The map names a control that has no words by its centre, as in icon@1015,165. The report says where it is instead.

const ICON = /icon@(\d+),(\d+)/g;
const ZONES = [
  ["at the top left", "at the top", "at the top right"],
  ["on the left", "in the middle", "on the right"],
  ["at the bottom left", "at the bottom", "at the bottom right"],
];
const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];

/** Returns the part of the screen that has the point. The top and the bottom are the fifths in which bars lie. */
function zoneOf(x, y, { width, height }) {
  const band = (share, edge) => {
    if (share < edge) return 0;
    return share > 1 - edge ? 2 : 1;
  };
  return ZONES[band(y / height, 1 / 5)][band(x / width, 1 / 3)];
}

/** Returns the words for each bare icon of a page, by its id. Icons in one zone are numbered in reading order. */
function iconNames(page, screen) {
  const zones = new Map();
  const icons = page.elements.filter((element) => element.bare);
  for (const icon of icons.sort((a, b) => a.box[1] - b.box[1] || a.box[0] - b.box[0])) {
    const [left, top, right, bottom] = icon.box;
    const zone = zoneOf((left + right) / 2, (top + bottom) / 2, screen);
    const key = `${icon.view} ${zone}`;
    if (!zones.has(key)) zones.set(key, { zone, ids: [] });
    zones.get(key).ids.push(icon.id);
  }
  const names = new Map();
  for (const { zone, ids } of zones.values()) {
    ids.forEach((id, at) => {
      if (ids.length === 1) names.set(id, `the icon ${zone}`);
      else names.set(id, ORDINALS[at] ? `the ${ORDINALS[at]} icon ${zone}` : `icon ${at + 1} ${zone}`);
    });
  }
  return names;
}

/** Puts those words in place of every icon@x,y in the map's data. */
function nameIcons() {
  const anyScreen = mapData.pages.find((page) => page.views.length)?.views[0] ?? { width: 1080, height: 2400 };
  const names = new Map(mapData.pages.map((page) => [page.id, iconNames(page, page.views[0] ?? anyScreen)]));
  const inWords = (text) => text.replace(ICON, (_, x, y) => `the icon ${zoneOf(x, y, anyScreen)}`);
  const nameOf = (pageId, elementId, label) => names.get(pageId)?.get(elementId) ?? inWords(label);
  for (const page of mapData.pages) {
    for (const element of page.elements) element.name = names.get(page.id).get(element.id) ?? element.name;
  }
  for (const flow of mapData.flows) {
    const label = nameOf(flow.source, flow.element, flow.label);
    flow.byIcon = label !== flow.label;
    flow.label = label;
    for (const move of flow.leadUp) move.label = nameOf(flow.source, move.element, move.label);
  }
  for (const item of mapData.findings.flatMap((group) => group.items)) {
    item.label = nameOf(item.page, item.element, item.label);
    item.detail = inWords(item.detail);
  }
}

// Finds Chinese text by pinyin, under every reading of each character. pinyin.py does the same for `tapatlas path`.

const readings = new Map(Object.entries(mapData.readings));
const UNIT = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu; // a Chinese character, or a word of another script

/** Returns the ways to write each unit of a folded text, in full and as initials. Null if it has no Chinese. */
function spellingsOf(folded) {
  const units = folded.match(UNIT) ?? [];
  if (!units.some((unit) => readings.has(unit))) return null;
  const inFull = units.map((unit) => [unit, ...(readings.get(unit) ?? [])]);
  const initials = inFull.map((ways) => [ways[0], ...ways.map((way) => way[0])]);
  return { inFull, initials };
}

/** Returns what was typed as pinyin is compared: with no tones, spaces or apostrophes, and with v for ü. */
function asPinyin(typed) {
  const folded = fold(typed.toLowerCase().replace(/[üǖǘǚǜ]/g, "v"));
  return (folded.match(UNIT) ?? []).join("");
}

/** Returns how much of the units the query spells: "whole", "start", "inside" or null. */
function pinyinFit(query, units) {
  if (!query) return null;
  for (let first = 0; first < units.length; first++) {
    let places = [0]; // how far into the query the units so far can lead
    let begun = false;
    for (let at = first; at < units.length && places.length; at++) {
      begun ||= places.some((place) => units[at].some((way) => way.startsWith(query.slice(place))));
      const next = places.flatMap((place) =>
        units[at].filter((way) => query.startsWith(way, place)).map((way) => place + way.length),
      );
      if (first === 0 && at === units.length - 1 && next.includes(query.length)) return "whole";
      places = [...new Set(next)].filter((place) => place < query.length);
    }
    if (begun) return first === 0 ? "start" : "inside";
  }
  return null;
}

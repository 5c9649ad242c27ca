// Runs before the page's own scripts, after watch.js. It notes the values in the page's JSON replies, so that the
// words which show them are known to be data. The values stay in the page: a dump only marks the nodes.
(() => {
  const state = window[Symbol.for("tapatlas")];
  const MAX_VALUES = 20000;
  const MAX_REPLY = 2_000_000; // characters
  const BUNDLE = 60; // strings outside any list: that many are the app's translations or settings, not a record
  const values = new Set();
  const parse = JSON.parse;

  function gather(value, inList, found, depth) {
    if (typeof value === "string") {
      if (value.length > 1 && value.length < 500) found[inList ? "listed" : "loose"].push(value);
    } else if (value && typeof value === "object" && depth < 12) {
      for (const inner of Object.values(value)) gather(inner, inList || Array.isArray(value), found, depth + 1);
    }
  }

  function note(reply) {
    const found = { listed: [], loose: [] };
    gather(reply, false, found, 0);
    if (found.loose.length >= BUNDLE && found.loose.length > found.listed.length) return;
    if (values.size > MAX_VALUES) values.clear();
    for (const value of [...found.listed, ...found.loose]) values.add(value.replace(/\s+/g, " ").trim());
  }

  function noteText(text) {
    if (typeof text !== "string" || text.length > MAX_REPLY || !/^\s*[[{]/.test(text)) return;
    try {
      note(parse(text));
    } catch {
      // It only began like JSON.
    }
  }

  state.answeredAt = -Infinity; // when a server last answered
  const answered = (reply) => ((state.answeredAt = performance.now()), reply);
  const { fetch } = window;
  window.fetch = (...rest) => fetch.apply(window, rest).then(answered);

  const { json, text } = Response.prototype;
  Response.prototype.json = function () {
    return json.call(this).then((reply) => (note(reply), answered(reply)));
  };
  Response.prototype.text = function () {
    return text.call(this).then((reply) => (noteText(reply), answered(reply)));
  };
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (...rest) {
    this.addEventListener("load", () => (this.responseType === "json" ? note(this.response) : noteText(this.response)));
    this.addEventListener("readystatechange", () => this.status && answered(), true);
    return send.apply(this, rest);
  };

  state.cameInReply = (words) => values.has(words);
})();

// Runs before the page's own scripts, after replies.js. It reports what a tap writes to localStorage, such as the
// chosen panel. Once a server has answered, a write may be its own, such as a renewed token, and is not reported.
(() => {
  const TAP = /^(click|contextmenu|change|(mouse|pointer)(down|up)|touch(start|end))$/;
  const AFTERMATH = 2000; // milliseconds in which a tap's animation or its delayed save may still write
  let tappedAt = -Infinity;
  for (const type of ["click", "contextmenu"]) addEventListener(type, (event) => event.isTrusted && (tappedAt = performance.now()), true);
  function isByTap() {
    if (window.event?.isTrusted && TAP.test(window.event.type)) return true;
    const isAnswered = window[Symbol.for("tapatlas")].answeredAt >= tappedAt || window.event?.type === "message";
    return !isAnswered && performance.now() - tappedAt < AFTERMATH;
  }
  const { getItem, setItem, removeItem } = Storage.prototype;
  const read = (key) => getItem.call(localStorage, key);
  // A list that is stored after an input may be an outbox, which a later page would send.
  const LONGEST_QUEUE = 50000;
  const reportQueued = (text) => {
    const isQueue = typeof text === "string" && text.includes("[{") && text.length < LONGEST_QUEUE;
    if (isQueue && window[Symbol.for("tapatlas")].hasHadInput()) window.tapatlasQueued?.(text);
  };
  for (const name of ["add", "put"]) {
    const write = IDBObjectStore.prototype[name];
    IDBObjectStore.prototype[name] = function (record, ...rest) {
      const request = write.call(this, record, ...rest);
      try {
        if (window[Symbol.for("tapatlas")].hasHadInput()) reportQueued(JSON.stringify([record]));
      } catch {
        // A record that JSON cannot hold is not sent as JSON either.
      }
      return request;
    };
  }

  const reporting = (write) =>
    function (key, ...rest) {
      const byTap = this !== sessionStorage && isByTap();
      const before = byTap && read(key);
      write.call(this, key, ...rest);
      reportQueued(rest[0]);
      if (byTap) window.tapatlasStored?.(origin, String(key), before, read(key));
    };
  Object.assign(Storage.prototype, { setItem: reporting(setItem), removeItem: reporting(removeItem) });

  // `localStorage.key = value` calls no method, so it shows only in a comparison once the tap's handlers have run.
  function compareAfter(event) {
    if (!event.isTrusted || window !== top || origin === "null") return; // a frame or a sandbox may be denied storage
    const before = new Map(Object.entries(localStorage));
    const compare = () => {
      removeEventListener("pagehide", compare);
      if (window[Symbol.for("tapatlas")].answeredAt >= event.timeStamp) return;
      for (const key of new Set([...before.keys(), ...Object.keys(localStorage)])) {
        const old = before.get(key) ?? null;
        if (old !== read(key)) window.tapatlasStored?.(origin, key, old, read(key));
      }
    };
    addEventListener("pagehide", compare);
    setTimeout(compare);
  }
  for (const type of ["click", "contextmenu", "change"]) addEventListener(type, compareAfter, true);

  // A value that the page has changed since is left, as it may hold more than the tap's part.
  window[Symbol.for("tapatlas")].undoStored = (writes) => {
    for (const [key, before, after] of writes.toReversed()) {
      if (read(key) === after) (before === null ? removeItem : setItem).call(localStorage, key, before);
    }
  };
})();

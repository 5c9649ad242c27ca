// Runs before the page's own scripts, after watch.js. It reports what a tap's own handlers write to localStorage,
// such as the chosen panel. What comes from a server, such as a renewed token, is written later and is not reported.
(() => {
  const TAP = /^(click|contextmenu|change|(mouse|pointer)(down|up)|touch(start|end))$/;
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
      const byTap = window.event?.isTrusted && TAP.test(window.event.type) && this !== sessionStorage;
      const before = byTap && read(key);
      write.call(this, key, ...rest);
      reportQueued(rest[0]);
      if (byTap) window.tapatlasStored?.(origin, String(key), before, read(key));
    };
  Object.assign(Storage.prototype, { setItem: reporting(setItem), removeItem: reporting(removeItem) });

  // A value that the page has changed since is left, as it may hold more than the tap's part.
  window[Symbol.for("tapatlas")].undoStored = (writes) => {
    for (const [key, before, after] of writes.toReversed()) {
      if (read(key) === after) (before === null ? removeItem : setItem).call(localStorage, key, before);
    }
  };
})();

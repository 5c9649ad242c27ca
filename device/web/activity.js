// Runs before the page's own scripts, after watch.js. It follows what each input sets going, so that the driver can
// tell when the page has finished, and what caused a request.
(() => {
  const state = window[Symbol.for("tapatlas")];
  const blocking = () => window[Symbol.for("tapatlas.blocking")];
  const [later, cancel, frame] = [setTimeout, clearTimeout, requestAnimationFrame].map((f) => f.bind(window));
  const now = performance.now.bind(performance);
  const NativePromise = Promise;

  // An input is known by its time, and the page's loading by 0.
  let input = 0;
  let running = null; // the timer whose callback runs now: the input that set it, and the length of its chain
  let changed = 0; // when the DOM last changed
  let asked = 0; // when a WebSocket message went that has had no answer
  let leftPage = null; // the address at which a link or a menu item was last clicked
  const address = () => location.pathname + location.search + location.hash;
  let announced = false; // the driver has said that an input comes, and the press has not come yet
  const begin = (event) => {
    if (!event.isTrusted) return;
    const earlier = input;
    [input, running, leftPage] = [now(), null, null];
    // What the mouse set going as it arrived belongs to the click that follows.
    if (announced) for (const timer of timers.values()) if (timer.input === earlier) timer.input = input;
    announced = false;
  };
  for (const type of ["pointerdown", "keydown", "beforeinput"]) addEventListener(type, begin, true);
  const NAVIGATION = "a[href], nav, [role=navigation], [role=menu], [role=menubar], [role=tab]";
  addEventListener("click", (event) => event.composedPath()[0].closest?.(NAVIGATION) && (leftPage = address()), true);
  addEventListener("popstate", () => (leftPage = ""), true);
  state.noteScroll = () => (changed = now());
  state.lastChange = () => changed;
  state.noteInput = () => ([input, running, leftPage, announced] = [now(), null, null, true]);

  const timers = new Map();
  const runAs = (timer, callback) =>
    function (...rest) {
      running = timer;
      try {
        return callback.apply(this, rest);
      } finally {
        // What the callback awaits at once still belongs to it.
        let turns = 12;
        const end = () => (turns-- ? queueMicrotask(end) : running === timer && (running = null));
        end();
      }
    };
  for (const name of ["setTimeout", "setInterval"]) {
    const set = window[name].bind(window);
    window[name] = (callback, delay, ...rest) => {
      if (typeof callback !== "function") return set(callback, delay, ...rest);
      const timer = { input: running?.input ?? input, depth: (running?.depth ?? 0) + 1, delay: Number(delay) || 0 };
      timer.ticks = !timer.input && (name === "setInterval" || timer.depth > 3); // as a clock does
      const run = runAs(timer, callback);
      const id = set((...values) => (timers.delete(id), run.apply(window, values)), delay, ...rest);
      if (name === "setTimeout") timers.set(id, timer);
      return id;
    };
  }
  window.clearTimeout = window.clearInterval = (id) => void (timers.delete(id), cancel(id));

  function cause() {
    const from = running?.input ?? input;
    // A single-page app that has followed a link is loading a page.
    if (from <= (blocking() ?? 0) && running) return "page";
    return from < input ? "earlier" : leftPage !== null && leftPage !== address() ? "page" : "input";
  }

  const causes = new Map();
  const note = (url) => {
    const target = URL.parse?.(url, document.baseURI);
    if (!target) return;
    if (causes.size > 500) causes.clear();
    causes.set(target.href.split("#")[0], { cause: cause(), input });
  };
  // "worker" if no script of this document or of its frames has asked for the address.
  state.causeOf = (url) => {
    const noted = causes.get(url);
    if (noted) return noted.input === input ? noted.cause : "worker";
    const framed = ownFrames().map((frame) => frame.contentWindow[Symbol.for("tapatlas")]?.causeOf?.(url));
    return framed.find((cause) => cause && cause !== "worker") ?? "worker";
  };
  state.hasHadInput = () => input > blocking();

  // What a page sends as it is left reaches the driver too late to be told from the next page's loading.
  let leaving = false;
  addEventListener("pagehide", () => (leaving = true), true);
  addEventListener("pageshow", () => (leaving = false), true);
  const savesOnLeaving = () => (leaving || window.event?.type === "beforeunload") && input > blocking();

  const { fetch } = window;
  window.fetch = function (resource, ...rest) {
    if (savesOnLeaving()) return new NativePromise(() => {});
    note(resource?.url ?? resource);
    return fetch.call(window, resource, ...rest);
  };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (...rest) {
    note(rest[1]);
    return open.apply(this, rest);
  };
  const { sendBeacon } = Navigator.prototype;
  Navigator.prototype.sendBeacon = function (url, ...rest) {
    note(url);
    return savesOnLeaving() || sendBeacon.call(this, url, ...rest);
  };

  // DevTools cannot hold a WebSocket message back, so each waits here, in order, for the driver's answer.
  const { send, close } = WebSocket.prototype;
  const queues = new WeakMap();
  const answered = () => (asked = 0);
  WebSocket.prototype.send = function (data) {
    const transmit = (why) => {
      if (why === "input") asked = now();
      this.addEventListener("message", answered);
      send.call(this, data);
    };
    const why = cause();
    if (!blocking() || this.readyState !== WebSocket.OPEN) return transmit(why);
    const allowed = window.tapatlasMaySend(this.url, typeof data === "string" ? data : null, why);
    queues.set(this, NativePromise.all([allowed, queues.get(this)]).then(([yes]) => yes && transmit(why)));
  };
  WebSocket.prototype.close = function (...rest) {
    if (queues.has(this)) queues.get(this).then(() => close.apply(this, rest));
    else close.apply(this, rest);
  };

  new MutationObserver(() => {
    if (!running || (running.input === input && !running.ticks)) changed = now();
  }).observe(document, { childList: true, characterData: true, attributes: true, subtree: true });

  // Longer timers hide a message or poll a server, and so does a timer that keeps setting itself again.
  const awaited = (timer) =>
    timer.input === input && timer.depth <= 3 && timer.delay <= (!input ? 300 : changed > input ? 600 : 1500);
  // A link that fades to another colour under the mouse changes nothing that is read or tapped.
  const PAINT = /color$|shadow$|^(fill|stroke|filter|outline.*|background.*)$/;
  const moves = (animation) =>
    animation.playState === "running" &&
    animation.effect?.getComputedTiming().endTime <= 1500 &&
    !PAINT.test(animation.transitionProperty ?? "");
  const pending = () =>
    document.readyState !== "complete" ||
    [...timers.values()].some(awaited) ||
    (asked > input && now() - asked < 1500) ||
    (input && changed < input && now() - input < 120) || // a worker or a database may be at work
    document.getAnimations().some(moves) ||
    ownFrames().some((frame) => frame.contentWindow[Symbol.for("tapatlas")]?.isBusy?.());
  const ownFrames = () =>
    [...document.querySelectorAll("iframe, frame")].filter((frame) => frame.contentDocument && frame.checkVisibility());
  state.isBusy = () => pending() || now() - changed < 20;

  // Many back offices are a menu round one large frame. Once that has followed a link, its address is the page's.
  state.framedAddress = () => {
    const isLarge = ({ clientWidth, clientHeight }) => 2 * clientWidth * clientHeight > innerWidth * innerHeight;
    const frame = ownFrames().filter(isLarge).pop();
    const [first, current] = [URL.parse?.(frame?.src ?? ""), frame?.contentWindow.location];
    return first && current.origin === location.origin && current.pathname !== first.pathname ? current.href : "";
  };

  // Resolves to true once a whole frame has passed with nothing pending and no change, or to false after `limit` ms.
  state.idle = (limit) =>
    new NativePromise((resolve) => {
      let quietSince = now();
      let over = false;
      const timeout = later(() => resolve(!(over = true)), limit);
      const check = () => {
        if (over) return;
        if (pending() || changed > quietSince) quietSince = now();
        else if (now() - quietSince >= 20) return cancel(timeout), resolve(true);
        frame(check);
      };
      frame(check);
    });
})();

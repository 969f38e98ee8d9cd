// Runs in the page's own world, before its scripts, and follows why each callback runs: because of
// the step, or unprompted. It talks to unprompted.js through events on `performance`.
(() => {
  "use strict";

  const SHARED = Symbol.for("warrant.causes");
  const UNPROMPTED = { step: null, elapsed: 0, timers: [] };
  const LOAD_HORIZON = 500;
  const LOOK_BACK = 100;
  const CHANGE_LOOK_BACK = 5000;
  const REPLY_WAIT = 500;
  const GREETING_WAIT = 250;
  const FRAME = 16;

  const clock = performance.now.bind(performance);
  const startTimer = setTimeout.bind(window);
  const { apply, construct } = Reflect;
  const { stringify } = JSON;
  const asked = (delay) => Math.max(Number(delay) || 0, 4);
  const sourceOf = (callback) => Function.prototype.toString.call(callback);

  // One for the top document and its same-origin frames. A cause is {step, elapsed, timers}: the
  // step, the delays that were asked for on the way from it, and the timers that asked.
  function createCauses() {
    const postTask = scheduler.postTask.bind(scheduler);
    const tell = (name, detail) => performance.dispatchEvent(new CustomEvent(name, { detail }));
    let step = null;
    let running = null; // the cause of this task, if it is known
    let stirred = -Infinity; // when something unprompted last ran
    let changed = -Infinity; // when the document last changed outside a step
    let turn = null;

    const isLive = (cause) => step !== null && cause.step === step;

    // A task of unknown cause is the step's only while nothing else is going on.
    function current() {
      if (running !== null || step === null) return running ?? UNPROMPTED;
      const parsing = step.loading && document.readyState !== "complete";
      const still = stirred < step.began - LOOK_BACK && changed < step.began - CHANGE_LOOK_BACK;
      return parsing || still ? step.root : UNPROMPTED;
    }

    function announce() {
      if (step === null) return;
      const cause = current();
      const own = cause.timers.length > 0 ? "timer" : "step";
      const next = isLive(cause) ? own : "unprompted";
      if (next !== turn) tell("warrant:turn", (turn = next));
    }

    // A cause holds until its task ends, so that it covers the promises that the task resolves.
    function enter(cause) {
      running = isLive(cause) ? cause : UNPROMPTED;
      if (running === UNPROMPTED) stirred = clock();
      else step.activity++;
      announce();
      if (step !== null) postTask(leave, { priority: "user-blocking" });
    }

    // What passes under the pointer is not the step's doing, and no sign of a restless page.
    function hover() {
      const before = stirred;
      enter(UNPROMPTED);
      stirred = before;
    }

    function leave() {
      running = null;
      announce();
    }

    function begin(horizon, loading) {
      const root = { step: null, elapsed: 0, timers: [] };
      const pending = new Set();
      step = { root, horizon, loading, began: clock(), pending, activity: 0, endless: false };
      root.step = step;
      turn = null;
      leave();
    }

    // The cause of a timer's callback. Past the horizon it is no longer the step's.
    function after(cause, delay, timer) {
      if (!isLive(cause)) return UNPROMPTED;
      const repeats = cause.timers.includes(timer);
      const elapsed = cause.elapsed + delay;
      const overdue = repeats && (step.loading || clock() - step.began > step.horizon);
      if (elapsed <= step.horizon && !overdue)
        return { step, elapsed, timers: repeats ? cause.timers : [...cause.timers, timer] };
      step.endless ||= repeats;
      return UNPROMPTED;
    }

    // Keeps the step from resting, while `applies`, until the function that it returns is called.
    function hold(cause, owner, applies = () => true) {
      if (!isLive(cause)) return () => {};
      const entry = () => owner.defaultView !== null && applies();
      step.pending.add(entry);
      return () => cause.step.pending.delete(entry);
    }

    function report() {
      const pending = [...(step?.pending ?? [])].some((holds) => holds());
      const { activity = 0, endless = false, began = 0 } = step ?? {};
      tell("warrant:status", stringify({ pending, activity, endless, calm: stirred < began }));
    }

    const enterStep = () => step !== null && enter(step.root);
    performance.addEventListener("warrant:begin", (event) => begin(event.detail, false));
    performance.addEventListener("warrant:enter", enterStep);
    performance.addEventListener("warrant:ask", report);
    performance.addEventListener("warrant:end", () => (step = null));
    const predates = (age) => step === null || clock() - age < step.began;
    const noteChange = () => step === null && (changed = clock());
    begin(LOAD_HORIZON, true);
    return { current, isLive, enter, enterStep, hover, after, hold, predates, noteChange };
  }

  function findCauses() {
    if (window === top)
      return Object.defineProperty(window, SHARED, { value: createCauses() })[SHARED];
    try {
      return top[SHARED];
    } catch {
      return undefined; // a frame of another origin, which is not read
    }
  }

  const causes = findCauses();
  if (causes === undefined) return;

  // activity.c looks for this name in the stacks of requests and exceptions.
  function warrantUnprompted(callback, self, values) {
    return apply(callback, self, values);
  }

  function callAs(cause, callback, self, values) {
    return (causes.isLive(cause) ? apply : warrantUnprompted)(callback, self, values);
  }

  function wrap(owner, name, call) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
  }

  function onConstruct(name, prepare) {
    globalThis[name] = new Proxy(globalThis[name], {
      construct(...values) {
        const made = construct(...values);
        prepare(made);
        return made;
      },
    });
  }

  function followTimers(start, stops, releases, { delayOf, repeats = false }) {
    wrap(window, start, (native, self, [callback, ...rest]) => {
      if (typeof callback !== "function") return apply(native, self, [callback, ...rest]);
      const delay = delayOf(rest[0]);
      let cause = causes.current();
      const timer = causes.isLive(cause) && `${delay} ${sourceOf(callback)}`;
      const arm = () => {
        cause = causes.after(cause, delay, timer);
        if (causes.isLive(cause)) releases.set(id, causes.hold(cause, document));
      };
      const fire = function (...values) {
        const firing = cause;
        release(id);
        causes.enter(firing);
        if (repeats) arm();
        return callAs(firing, callback, this, values);
      };
      const id = apply(native, self, [fire, ...rest]);
      if (repeats && cause.step?.loading) cause = UNPROMPTED;
      arm();
      return id;
    });

    function release(id) {
      releases.get(id)?.();
      releases.delete(id);
    }

    wrap(window, stops, (native, self, values) => {
      release(Number(values[0]));
      return apply(native, self, values);
    });
  }

  function followPromises(owner, names, { awaited }) {
    for (const name of names) {
      wrap(owner, name, (native, self, values) => {
        const cause = causes.current();
        const promise = callAs(cause, native, self, values);
        const release = awaited ? causes.hold(cause, document) : () => {};
        return promise.finally(() => {
          release();
          causes.enter(cause);
        });
      });
    }
  }

  function followRequests() {
    const sent = new WeakMap();
    onConstruct("XMLHttpRequest", (request) => {
      for (const type of ["readystatechange", "progress", "load", "error", "timeout"])
        request.addEventListener(type, () => sent.has(request) && causes.enter(sent.get(request)));
      request.addEventListener("loadend", () => sent.delete(request));
    });
    wrap(XMLHttpRequest.prototype, "send", (native, request, values) => {
      const cause = causes.current();
      const release = causes.hold(cause, document);
      sent.set(request, cause);
      request.addEventListener("loadend", release, { once: true });
      return callAs(cause, native, request, values);
    });
    wrap(Navigator.prototype, "sendBeacon", (...call) => callAs(causes.current(), ...call));
    followPromises(window, ["fetch"], { awaited: true });
    followPromises(
      Response.prototype,
      ["arrayBuffer", "blob", "bytes", "formData", "json", "text"],
      {
        awaited: true,
      },
    );
    followPromises(ReadableStreamDefaultReader.prototype, ["read"], { awaited: false });
  }

  // Events on `target` have the cause that is current now. It is awaited until one of `ends`.
  function followTarget(target, types, ends) {
    const cause = causes.current();
    const release = ends.length > 0 ? causes.hold(cause, document) : () => {};
    for (const type of types) target.addEventListener(type, () => causes.enter(cause), true);
    for (const type of ends) target.addEventListener(type, release, true);
    return target;
  }

  function followDatabases() {
    const opened = ["success", "error", "blocked"];
    const closed = ["complete", "abort"];
    wrap(IDBFactory.prototype, "open", (native, self, values) =>
      followTarget(apply(native, self, values), opened, opened),
    );
    wrap(IDBDatabase.prototype, "transaction", (native, self, values) =>
      followTarget(apply(native, self, values), ["success", "error", ...closed], closed),
    );
  }

  function followTasks() {
    wrap(Scheduler.prototype, "postTask", (native, self, [callback, options]) => {
      if (typeof callback !== "function") return apply(native, self, [callback, options]);
      const delay = asked(options?.delay);
      const cause = causes.after(causes.current(), delay, `${delay} ${sourceOf(callback)}`);
      const release = causes.hold(cause, document);
      const fire = () => {
        causes.enter(cause);
        return callAs(cause, callback, undefined, []);
      };
      return apply(native, self, [fire, options]).finally(release);
    });
  }

  function followAnimations() {
    wrap(Element.prototype, "animate", (native, self, values) => {
      const animation = apply(native, self, values);
      const time = animation.effect.getComputedTiming().endTime;
      const cause = causes.after(causes.current(), time, animation);
      const enter = () => causes.enter(cause);
      animation.finished.then(enter, () => {});
      animation.addEventListener("finish", enter);

      // It is finished by the clock, but the page hears of that only with the next frame.
      const release = causes.hold(cause, document, () => animation.playState === "finished");
      animation.addEventListener("finish", release);
      return animation;
    });
    const end = (event) => causes.predates(event.elapsedTime * 1000) && causes.enter(UNPROMPTED);
    addEventListener("animationend", end, true);
    addEventListener("transitionend", end, true);
  }

  // Frameworks put off their rendering by posting to a channel of their own.
  function followChannels() {
    const queues = new WeakMap();
    onConstruct("MessageChannel", ({ port1, port2 }) => {
      for (const [from, to] of [
        [port1, port2],
        [port2, port1],
      ]) {
        const queue = [];
        queues.set(from, queue);
        to.addEventListener("message", () => causes.enter(queue.shift() ?? UNPROMPTED));
      }
    });
    wrap(MessagePort.prototype, "postMessage", (native, port, values) => {
      const queue = queues.get(port);
      if (queue?.length < 1000) queue.push(causes.current());
      return apply(native, port, values);
    });
  }

  // A message is taken for a reply only from a peer that has never spoken unasked, but to greet.
  function followPeers(name, send) {
    const peers = new WeakMap();
    wrap(globalThis[name].prototype, send, (native, peer, values) => {
      const talk = peers.get(peer);
      if (talk !== undefined && !talk.pushes) {
        const cause = causes.current();
        talk.asked = { cause, release: causes.hold(cause, document) };
        startTimer(talk.asked.release, REPLY_WAIT);
      }
      return apply(native, peer, values);
    });
    onConstruct(name, (peer) => {
      const talk = { opened: clock(), asked: null, pushes: false };
      peers.set(peer, talk);
      peer.addEventListener("open", () => (talk.opened = clock()));
      peer.addEventListener("message", () => {
        talk.pushes ||= talk.asked === null && clock() - talk.opened > GREETING_WAIT;
        talk.opened = -Infinity;
        talk.asked?.release();
        causes.enter(talk.asked?.cause ?? UNPROMPTED);
        talk.asked = null;
      });
    });
  }

  function followEvents() {
    const listen = (types, listener) =>
      types.split(" ").forEach((type) => addEventListener(type, listener, true));
    const unprompted = () => causes.enter(UNPROMPTED);
    let navigated = UNPROMPTED;

    listen(
      "pointerdown pointerup mousedown mouseup click keydown keypress keyup",
      (event) => event.isTrusted && causes.enterStep(),
    );
    listen("pointerover pointerout", (event) => event.isTrusted && causes.hover());
    listen("animationiteration timeupdate storage online offline", unprompted);
    listen("submit", (event) => event.agentInvoked && causes.enterStep());
    listen("message", (event) => event.source !== window && unprompted());
    navigation.addEventListener("navigate", () => (navigated = causes.current()));
    listen("hashchange popstate", () => causes.enter(navigated));

    const everything = { subtree: true, childList: true, characterData: true };
    new MutationObserver(causes.noteChange).observe(document, everything);
    onConstruct("Image", (image) => followTarget(image, ["load", "error"], []));
    onConstruct("BroadcastChannel", (channel) => channel.addEventListener("message", unprompted));
    onConstruct("EventSource", (source) => source.addEventListener("message", unprompted));
    wrap(EventSource.prototype, "addEventListener", (native, source, values) => {
      apply(native, source, [values[0], unprompted]);
      return apply(native, source, values);
    });
  }

  function followTools() {
    wrap(window.ModelContext?.prototype, "registerTool", (native, self, [tool, ...rest]) => {
      if (typeof tool?.execute !== "function") return apply(native, self, [tool, ...rest]);
      const value = (...values) => {
        causes.enterStep();
        return tool.execute(...values);
      };
      return apply(native, self, [Object.create(tool, { execute: { value } }), ...rest]);
    });
  }

  const timeouts = new Map();
  followTimers("setTimeout", "clearTimeout", timeouts, { delayOf: asked });
  followTimers("setInterval", "clearInterval", timeouts, { delayOf: asked, repeats: true });
  followTimers("requestAnimationFrame", "cancelAnimationFrame", new Map(), {
    delayOf: () => FRAME,
  });
  followTimers("requestIdleCallback", "cancelIdleCallback", new Map(), { delayOf: () => FRAME });
  followRequests();
  followDatabases();
  followTasks();
  followAnimations();
  followChannels();
  followPeers("WebSocket", "send");
  followPeers("Worker", "postMessage");
  followEvents();
  followTools();
})();

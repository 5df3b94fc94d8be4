// Runs in every frame before the page's own scripts.
(() => {
  // A page may define a `Map` or a `JSON` of its own, or change what the built-ins do.
  const { Map, Set, Promise, Event, Boolean, String, Math, Node, NodeFilter } = window, { stringify } = JSON;
  const SHORT_TIMER_MS = 2000;
  const WATCH_MS = 40;
  const LEAST_NEW_TEXT = 40;
  const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
  const RAW = new Set(["script", "style"]);
  const LEFT_OUT = new Set(["noscript", "template", "noembed", "noframes", "xmp", "plaintext"]);
  const NEVER_DRAWN = new Set("html head script style meta link title base source track area option".split(" "));
  const NAME = /^[a-z][^\s"'<>\/=]*$/i;
  const CONSENT = /cookie|consent|gdpr|privacy|datenschutz|confidentialit|クッキー|隐私|쿠키/i;
  const DECLINE = /^(reject|decline|refuse|deny|(alle )?ablehnen|(tout )?refuser|rechazar|rifiuta|拒绝|拒否)|necessary|essential/i;
  const ACCEPT = /^((i )?(accept|agree)|allow|got it|ok\b|(alle )?akzeptieren|zustimmen|(tout |j.)?accepter?|acept|accett|aceit|принять|同意|接受|承諾|동의)/i;

  // A short timer may still bring content. One that keeps setting itself is a clock or a poll.
  const timers = new Set();
  let timesSet = new Map(), lastTimerEnded = 0;
  const now = performance.now.bind(performance);
  const endTimer = (id) => timers.delete(id) && (lastTimerEnded = now());
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = function (callback, delay, ...rest) {
    if (typeof callback !== "function") return set(callback, delay, ...rest);
    const id = set((...given) => (endTimer(id), callback.apply(window, given)), delay, ...rest);
    const source = `${delay} ${String(callback).slice(0, 200)}`;
    timesSet.set(source, (timesSet.get(source) || 0) + 1);
    if (!(delay > SHORT_TIMER_MS) && timesSet.get(source) <= 2) timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => (endTimer(id), clear(id));

  // A tab is used for one page after another, and this storage cannot be cleared once its frame has gone.
  try {
    if (location.ancestorOrigins?.length && [...location.ancestorOrigins].at(-1) !== origin) sessionStorage.clear();
  } catch {} // a sandboxed frame has none

  // scrapy-playwright would take a download that starts during loading for the page itself.
  window.navigation?.addEventListener("navigate", (event) => event.downloadRequest !== null && event.preventDefault());

  const shadowRoots = [];
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    if (options.mode === "open") shadowRoots.push(root);
    return root;
  };

  const frameBody = (element) => {
    try {
      return /^i?frame$/.test(element.localName) ? element.contentDocument?.body : null;
    } catch {
      return null;
    }
  };
  const escape = (text) => (/[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (one) => `&#${one.charCodeAt(0)};`) : text);
  // A name that is looked up on `window` is slow to find.
  const { getComputedStyle, parseFloat } = window, { round } = Math, { TEXT_NODE, ELEMENT_NODE } = Node;
  let byTag = new Map();

  // The page as HTML, with open shadow roots and same-origin frames in place, and a box for each start tag.
  function snapshot() {
    const part = isFocused ? newPart() : null;
    let html = "<!DOCTYPE html>";
    const boxes = [];
    byTag = new Map();
    const work = [[document.documentElement, scrollX, scrollY, false]];
    while (work.length) {
      const next = work.pop();
      if (typeof next === "string") { html += next; continue; }
      const node = next[0], left = next[1], top = next[2], framed = next[3], name = node.localName;
      if (LEFT_OUT.has(name)) continue;
      if (part && !part.contains(node) && !node.contains(part) && node.getRootNode() === document) continue;
      const frame = name === "iframe" || name === "frame" ? frameBody(node) : null;
      const inlined = Boolean(frame?.textContent.trim());
      const tag = inlined || name === "frameset" || name === "frame" || !NAME.test(name) ? "div" : name.toLowerCase();
      const style = getComputedStyle(node), { x, y, width, height } = node.getBoundingClientRect();
      const drawn = !NEVER_DRAWN.has(tag) && (tag !== "body" || document.body !== node);
      const hidden = drawn && ((!width && !height && style.display === "none") || style.visibility === "hidden");
      boxes.push([tag, round(x + left), round(y + top), round(width), round(height), round(parseFloat(style.fontSize) || 0), hidden]);
      if (!byTag.has(tag)) byTag.set(tag, []);
      byTag.get(tag).push(node);

      // Names and siblings are read, because `attributes` and `childNodes` make objects that cost more than the rest.
      html += `<${tag}`;
      for (const key of inlined ? [] : node.getAttributeNames()) {
        const absolute = framed && (key === "href" || key === "src") && typeof node[key] === "string";
        if (NAME.test(key)) html += ` ${key}="${escape(absolute ? node[key] : node.getAttribute(key) ?? "")}"`;
      }
      html += ">";
      if (VOID.has(tag)) continue;
      work.push(`</${tag}>`);
      if (RAW.has(tag)) { html += node.textContent.replace(/<(?=\/(script|style)|!--)/gi, "\\u003c"); continue; }
      const add = (child) => {
        const type = child.nodeType;
        if (type === TEXT_NODE) work.push(escape(child.data));
        else if (type === ELEMENT_NODE) work.push(inlined ? [child, x + left, y + top, true] : [child, left, top, framed]);
      };
      const assigned = tag === "slot" ? node.assignedNodes?.() : null;
      if (assigned?.length) assigned.reverse().forEach(add);
      else for (let child = (inlined ? frame : node.shadowRoot || node).lastChild; child; child = child.previousSibling) add(child);
    }
    return [location.href, html, boxes];
  }

  // Digits are left out, so that a ticking clock is no change.
  function signature() {
    const frames = [...document.querySelectorAll("iframe, frame")].map(frameBody);
    const roots = [document.body, ...frames, ...shadowRoots].filter(Boolean);
    const sizes = roots.map((root) => `${root.querySelectorAll("*").length}:${root.textContent.replace(/\d/g, "").length}`);
    return sizes.join();
  }

  // Answers when the page differs from *known*, or after *most* milliseconds. Waiting here spares many calls.
  function watch(known, most) {
    const end = now() + most;
    return new Promise((resolve, reject) => {
      const look = () => {
        try {
          const current = signature();
          if (current === known && now() < end) return set(look, Math.min(WATCH_MS, Math.ceil(end - now())));
          resolve([current, timers.size ? 0 : now() - lastTimerEnded]);
        } catch (error) {
          reject(error);
        }
      };
      set(look, Math.min(WATCH_MS, most));
    });
  }

  function act(action, [tag, ordinal]) {
    timers.clear();
    timesSet = new Map();
    const element = byTag.get(tag)?.[ordinal];
    if (!element) return;
    if (action === "click") return element.click();
    element.scrollIntoView({ block: "start", behavior: "instant" });
    if (action === "bottom") {
      for (let box = element; box; box = box.parentElement || box.getRootNode().host) {
        box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
      }
    }
    // On a page too short to scroll, the listener would never hear.
    window.dispatchEvent(new Event("scroll"));
  }

  // A click on a row must show where it leads, and change nothing: no form is sent and no window opens.
  let before = null, isFocused = false;
  function* visibleTexts() {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.data.trim() && node.parentElement.checkVisibility?.({ visibilityProperty: true }) !== false) yield node;
    }
  }
  function open([tag, ordinal]) {
    before = { url: location.href, popup: null, texts: new Map([...visibleTexts()].map((node) => [node, node.data])) };
    const { submit } = HTMLFormElement.prototype, { open: openWindow } = window;
    const posts = (form) => form.getAttribute("method")?.toLowerCase() === "post";
    const refuse = (event) => posts(event.target) && event.preventDefault();
    const remember = (url) => void (before.popup = String(url ?? "") || before.popup);
    const place = { assign: remember, replace: remember, set href(url) { remember(url); } };
    window.open = (url) => (remember(url), { focus() {}, get location() { return place; }, set location(url) { remember(url); } });
    HTMLFormElement.prototype.submit = function () { if (!posts(this)) submit.call(this); };
    addEventListener("submit", refuse, true);
    before.restore = () => {
      [HTMLFormElement.prototype.submit, window.open] = [submit, openWindow];
      removeEventListener("submit", refuse, true);
    };
    act("click", [tag, ordinal]);
  }
  const opened = () => before && [before.popup || (location.href !== before.url ? location.href : null), Boolean(newPart())];
  function back() {
    before?.restore();
    if (before && location.href !== before.url) history.back();
    before = null;
  }

  // The smallest element that holds most of the text that the click brought: a dialog, a drawer or a pane.
  function newPart() {
    const sizes = new Map();
    for (const node of visibleTexts()) {
      if (before.texts.get(node) === node.data) continue;
      for (let box = node.parentElement; box; box = box.parentElement) sizes.set(box, (sizes.get(box) || 0) + node.data.length);
    }
    const dialog = [...sizes.keys()].find((box) => box.matches("dialog, [role$=dialog]"));
    const frame = [...document.querySelectorAll("dialog iframe, [role$=dialog] iframe")].find((one) => one.offsetWidth);
    if (dialog || frame) return dialog || frame;
    const whole = sizes.get(document.body) || 0;
    let part = whole >= LEAST_NEW_TEXT ? document.body : null;
    for (let inner = part; inner; inner = [...inner.children].find((child) => sizes.get(child) >= whole - 10)) part = inner;
    return part;
  }

  // Declines where the overlay offers that, and accepts where it does not.
  function answerConsent() {
    const overlayOf = (element) => {
      for (let box = element; box && box !== document.body; box = box.parentElement) {
        const floats = /fixed|sticky/.test(getComputedStyle(box).position) || box.matches("dialog, [role$=dialog]");
        if (floats && CONSENT.test(`${box.id} ${box.className} ${box.textContent}`)) return box;
      }
    };
    const buttons = [document, ...shadowRoots]
      .flatMap((root) => [...root.querySelectorAll("button, [role=button], input[type=button], a:not([href*='/'])")])
      .map((button) => [button, (button.textContent || button.value || "").trim()])
      .filter(([button, label]) => label.length < 40 && button.checkVisibility?.() !== false);
    for (const words of [DECLINE, ACCEPT]) {
      const [button] = buttons.find(([button, label]) => words.test(label) && overlayOf(button)) || [];
      if (button) return button.click(), true;
    }
    return false;
  }

  const focus = () => void (isFocused = true), reload = () => location.reload();
  const commands = { snapshot, watch, act, open, opened, focus, back, reload, answerConsent };
  // One string crosses to Python far faster than nested arrays do. Old libraries give arrays a `toJSON` that is wrong.
  async function call(name, given) {
    const result = await commands[name](...given), { toJSON } = arrays;
    if (toJSON) arrays.toJSON = undefined;
    try {
      return stringify(result);
    } finally {
      if (toJSON) arrays.toJSON = toJSON;
    }
  }
  const arrays = Array.prototype;
  Object.defineProperty(window, "__autoextract", { value: Object.freeze({ call }) });
})();

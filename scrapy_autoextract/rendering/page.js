// Runs in every frame before the page's own scripts.
(() => {
  const SHORT_TIMER_MS = 2000;
  const LEAST_NEW_TEXT = 40;
  const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
  const RAW = new Set(["script", "style"]);
  const LEFT_OUT = new Set(["noscript", "template", "noembed", "noframes", "xmp", "plaintext"]);
  const NEVER_DRAWN = new Set("script style meta link title base source track area option".split(" "));
  const NAME = /^[a-z][^\s"'<>\/=]*$/i;
  const CONSENT = /cookie|consent|gdpr|privacy|datenschutz|confidentialit|クッキー|隐私|쿠키/i;
  const DECLINE = /^(reject|decline|refuse|deny|(alle )?ablehnen|(tout )?refuser|rechazar|rifiuta|拒绝|拒否)|necessary|essential/i;
  const ACCEPT = /^((i )?(accept|agree)|allow|got it|ok\b|(alle )?akzeptieren|zustimmen|(tout |j.)?accepter?|acept|accett|aceit|принять|同意|接受|承諾|동의)/i;

  // A short timer may still bring content. One that keeps setting itself is a clock or a poll.
  const timers = new Set();
  let timesSet = new Map();
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = function (callback, delay, ...rest) {
    if (typeof callback !== "function") return set(callback, delay, ...rest);
    const id = set((...given) => (timers.delete(id), callback.apply(window, given)), delay, ...rest);
    const source = `${delay} ${String(callback).slice(0, 200)}`;
    timesSet.set(source, (timesSet.get(source) || 0) + 1);
    if (!(delay > SHORT_TIMER_MS) && timesSet.get(source) <= 2) timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), clear(id));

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
      return element.localName === "iframe" ? element.contentDocument?.body : null;
    } catch {
      return null;
    }
  };
  const escape = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  let byTag = new Map();

  // The page as HTML, with open shadow roots and same-origin frames in place, and a box for each start tag.
  function snapshot() {
    const part = isFocused ? newPart() : null;
    const html = ["<!DOCTYPE html>"], boxes = [];
    byTag = new Map();
    const work = [[document.documentElement, scrollX, scrollY]];
    while (work.length) {
      const [node, left, top] = work.pop();
      if (typeof node === "string") { html.push(node); continue; }
      if (node.nodeType === Node.TEXT_NODE) { html.push(escape(node.data)); continue; }
      if (node.nodeType !== Node.ELEMENT_NODE || LEFT_OUT.has(node.localName)) continue;
      if (part && !part.contains(node) && !node.contains(part) && node.getRootNode() === document) continue;
      const frame = frameBody(node);
      const inlined = Boolean(frame?.textContent.trim());
      const tag = inlined || !NAME.test(node.localName) ? "div" : node.localName.toLowerCase();
      const style = getComputedStyle(node), box = node.getBoundingClientRect();
      const drawn = document.body !== node && !NEVER_DRAWN.has(tag) && tag !== "head" && tag !== "html";
      const hidden = drawn && (style.display === "none" || style.visibility === "hidden");
      const place = [box.left + left, box.top + top, box.width, box.height, parseFloat(style.fontSize) || 0];
      boxes.push([tag, ...place.map(Math.round), hidden]);
      if (!byTag.has(tag)) byTag.set(tag, []);
      byTag.get(tag).push(node);

      const framed = node.ownerDocument !== document;
      html.push(`<${tag}`);
      for (const { name, value } of inlined ? [] : node.attributes) {
        const absolute = framed && (name === "href" || name === "src") && typeof node[name] === "string";
        if (NAME.test(name)) html.push(` ${name}="${escape(absolute ? node[name] : value)}"`);
      }
      html.push(">");
      if (VOID.has(tag)) continue;
      work.push([`</${tag}>`]);
      if (RAW.has(tag)) { html.push(node.textContent.replace(/<(?=\/(script|style)|!--)/gi, "\\u003c")); continue; }
      const assigned = tag === "slot" && node.assignedNodes ? node.assignedNodes() : [];
      const children = assigned.length ? assigned : (inlined ? frame : node.shadowRoot || node).childNodes;
      const origin = inlined ? place : [left, top];
      for (let i = children.length - 1; i >= 0; i--) work.push([children[i], origin[0], origin[1]]);
    }
    // One string crosses to Python far faster than nested arrays do.
    return JSON.stringify([location.href, html.join(""), boxes]);
  }

  // Digits are left out, so that a ticking clock is no change.
  function state() {
    const frames = [...document.querySelectorAll("iframe")].map(frameBody);
    const roots = [document.body, ...frames, ...shadowRoots].filter(Boolean);
    const sizes = roots.map((root) => `${root.querySelectorAll("*").length}:${root.textContent.replace(/\d/g, "").length}`);
    return [sizes.join(), timers.size];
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
  const commands = { snapshot, state, act, open, opened, focus, back, reload, answerConsent };
  Object.defineProperty(window, "__autoextract", { value: Object.freeze(commands) });
})();

// Keeps a served page up to date while a run goes on, without losing the reader's place.
"use strict";

(() => {
  const root = document.currentScript.dataset.root;
  let known = null;

  function replace(fresh) {
    const old = document.querySelector("main");
    for (const open of old.querySelectorAll("details[open][id]")) {
      fresh.querySelector(`#${CSS.escape(open.id)}`)?.setAttribute("open", "");
    }
    if (fresh.innerHTML === old.innerHTML) return;
    const focused = document.activeElement?.closest("main a, main summary");
    const scrolled = [...old.querySelectorAll(".scrolls[id], details[id] :is(pre, .scrolls)")].map((box) => [selector(box), box.scrollLeft, box.scrollTop]);
    const focus = focused && selector(focused);
    old.style.minHeight = `${old.offsetHeight}px`; // until the charts have loaded
    old.replaceChildren(...fresh.childNodes);
    for (const [box, left, top] of scrolled) old.querySelector(box)?.scrollTo(left, top);
    if (focus) old.querySelector(focus)?.focus({ preventScroll: true });
  }

  // How to find the same thing in the new page.
  function selector(part) {
    if (part.matches("a")) return `a[href="${CSS.escape(part.getAttribute("href"))}"]`;
    return `#${CSS.escape(part.closest("[id]").id)}${part.id ? "" : ` > ${part.localName}`}`;
  }

  async function look() {
    try {
      const { version } = document.hidden ? { version: known } : await (await fetch(`${root}api/version`)).json();
      if (version !== known) {
        const response = await fetch(location.pathname);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        if (response.ok) replace(page.querySelector("main"));
        known = version;
      }
    } catch {
      // The server is away; it may come back.
    }
    setTimeout(look, 1500);
  }
  setTimeout(look, 1000);
})();

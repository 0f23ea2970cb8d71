// Keeps a served page up to date while a run goes on, without losing the reader's place.
"use strict";

(() => {
  const root = document.currentScript.dataset.root;
  let known = null;

  function replace(fresh) {
    const old = document.querySelector("main");
    if (fresh.innerHTML === old.innerHTML) return;
    const focused = document.activeElement?.closest("main a")?.getAttribute("href");
    const scrolled = [...old.querySelectorAll(".scrolls[id]")].map((box) => [box.id, box.scrollLeft]);
    for (const open of old.querySelectorAll("details[open][id]")) {
      fresh.querySelector(`#${CSS.escape(open.id)}`)?.setAttribute("open", "");
    }
    old.style.minHeight = `${old.offsetHeight}px`; // until the charts have loaded
    old.replaceChildren(...fresh.childNodes);
    for (const [id, left] of scrolled) document.getElementById(id)?.scrollTo(left, 0);
    if (focused) old.querySelector(`a[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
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

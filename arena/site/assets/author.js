// An author's own page: choosing a version, asking for a trial or a review, and keeping the lists up to date.
"use strict";

(() => {
  const shown = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));

  function replace(part, fresh) {
    if (!fresh || shown.get(part.id) === fresh.innerHTML) return;
    shown.set(part.id, fresh.innerHTML);
    const value = (part.dataset.touched ? part : fresh).value;
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    for (const open of part.querySelectorAll("details[open]")) fresh.querySelector(`#${open.id}`)?.setAttribute("open", "");
    part.replaceChildren(...fresh.childNodes);
    if (value) part.value = value;
    if (focused) byId(focused)?.focus({ preventScroll: true });
  }

  async function refresh() {
    const address = `./?shown=${byId("reviewed")?.dataset.id ?? ""}`; // the answer leaves that review out
    const response = await fetch(address, { headers: { Accept: "text/html" } }).catch(() => null);
    const text = response?.ok && (await response.text().catch(() => null));
    byId("away").hidden = Boolean(text);
    if (!text) return;
    const page = new DOMParser().parseFromString(text, "text/html");
    if (!page.getElementById("versions")) return location.reload(); // the token no longer works
    if (page.getElementById("main").dataset.author !== author) {
      if (!byId("send")?.disabled) reloadAsSignedIn(); // or it would cut off an upload that is on its way
      return;
    }
    for (const id of shown.keys()) replace(byId(id), page.getElementById(id));
  }

  async function look() {
    if (!document.hidden) await refresh();
    setTimeout(look, 2000);
  }
  setTimeout(look, 2000);

  byId("versions").addEventListener("click", async ({ target }) => {
    if (!target.dataset.choose) return;
    say("Choosing…", "");
    const { error, version, next } = await post("choice", JSON.stringify({ version: Number(target.dataset.choose) }));
    say(error ?? `Version ${version} is chosen. ${next}`, error ? "warn" : "");
    byId("result").scrollIntoView({ block: "nearest" });
    await refresh();
  });

  byId("versions").addEventListener("click", async ({ target }) => {
    const version = Number(target.dataset.review);
    if (!version) return;
    const tell = (text, kind = "") => byId("reviewing").replaceChildren(element("p", `callout ${kind}`, text));
    tell(`Reviewing version ${version}…`);
    byId("reviews").focus({ preventScroll: true });
    byId("reviews").scrollIntoView();
    const { error } = await post("review", JSON.stringify({ version }));
    await refresh();
    tell(error ?? `The review of version ${version} is ready.`, error && "warn");
  });

  byId("trial").addEventListener("change", ({ target }) => (target.dataset.touched = "yes"));

  byId("trial").addEventListener("submit", async (event) => {
    event.preventDefault();
    byId("try").disabled = true;
    byId("trying").textContent = "Playing…";
    const wish = { version: Number(byId("own").value), against: JSON.parse(byId("against").value) };
    const { error } = await post("trials", JSON.stringify(wish));
    await refresh();
    byId("trying").textContent = error ?? "";
    byId("try").disabled = false;
  });
})();

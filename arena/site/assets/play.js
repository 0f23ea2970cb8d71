// A person's seat at an online table. The server sends frames as they happen; this page shows them at a human pace.
// The seat's token is in the address after #, which a browser sends to no server, so a reload returns to the seat.
"use strict";

(() => {
  const READING_TIME = 5000; // for the end of a round, at any pace, when others are waiting
  const address = new URLSearchParams(location.hash.slice(1));
  const frames = [];
  let token = address.get("seat");
  let news = null;
  let frame = null; // the one on the table
  let story = [];
  let caption = [];
  let table = null;
  let controls = null;
  let answered = 0;
  let deadline = null;
  let showing = false;
  let byKeyboard = !matchMedia("(pointer: coarse)").matches; // until a pointer is used
  let readyAt = 0;

  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const hurried = () => news.prompt && news.seconds !== null; // the clock runs while earlier turns are shown
  const rest = (milliseconds) => (document.hidden ? null : sleep((milliseconds * byId("pace").value) / (hurried() ? 6 : 1)));
  const shared = () => news.presence.filter((one) => one !== "bot").length > 1;
  const tell = (verb, body = {}) => request(`seat/${verb}`, token, body);

  function trouble(text) {
    Object.assign(byId("trouble"), { textContent: text, hidden: !text });
  }

  function deadEnd(why) {
    trouble(why);
    byId("way-out").hidden = false;
  }

  // The focus follows the game, unless the person has moved it to something else, such as the pace.
  function offer(hint, ...elements) {
    byId("hint").textContent = hint;
    explain("");
    byId("controls").replaceChildren(...elements);
    const next = [".near button", "#controls > .mild", "#controls > a"].map((one) => document.querySelector(one)).find(Boolean);
    if (byKeyboard && document.activeElement === document.body) next?.focus({ preventScroll: true });
    if (elements.length || next) byId("controls").parentNode.scrollIntoView({ block: "nearest" });
  }

  // New controls appear where the last ones were, so the second half of a double click must not reach them.
  const holdOff = () => (readyAt = performance.now() + 400);
  function guard(event) {
    if (performance.now() < readyAt && (byId("pace").value > 0 || event.detail === 2)) event.stopPropagation();
  }
  byId("stage").firstElementChild.addEventListener("click", guard, true);
  byId("stage").addEventListener("keydown", (event) => {
    if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("button")) event.preventDefault();
  });

  function draw(enliven) {
    table ??= new CardTable(byId("table"), news.names, news.seat);
    table.names = news.names;
    table.draw({ ...frame, caption, enliven });
    byId("round").textContent = news.rounds > 1 ? `Round ${frame.round + 1} of ${news.rounds}` : "Score";
    byId("unit").textContent = `${news.unit} ${news.score}`.trim();
    for (const pile of byId("table").querySelectorAll(".middle .pile")) {
      pile.querySelector("button")?.setAttribute("aria-label", `Draw from the ${pile.dataset.label}`);
    }
    const rows = news.names.map((name, seat) => {
      const absent = ["away", "invited"].includes(news.presence[seat]) && element("span", "tag warn", "away");
      const total = frame.totals[seat] + (frame.ending ? 0 : scoredSoFar(frame.parts, news.unit, seat));
      const score = element("td", "number", news.score === "won" ? signed(total) : grouped(total));
      return element("tr", "", element("th", "name", element("bdi", "", name), " ", absent), score);
    });
    byId("score").replaceChildren(...rows);
  }

  function narrate(lines) {
    story = [...story, ...lines].slice(-200);
    tellStory(byId("story"), story, lines.length);
  }

  // Waits for a click. At a table with other people, whose clock is running, it waits only a moment.
  function click(hint, text, pile) {
    return new Promise((resolve) => {
      const farBehind = hurried() && frames.filter((one) => one.ending).length > 2; // as after being away
      if (shared()) setTimeout(resolve, farBehind ? 0 : frame.ending ? READING_TIME : 4000 * byId("pace").value);
      holdOff();
      draw((label, seat) => (label === pile && seat === null ? resolve : null));
      offer(hint, button(text, resolve, "primary mild"));
    }).then(() => offer(""));
  }

  async function present(next) {
    if (frame?.ending) await click("The round is over.", "Next round");
    else if (frame && next.actor !== news.seat) {
      const name = news.names[next.actor];
      if (news.paced && next.actor !== frame.actor) await click(`It is ${name}'s turn.`, `Let ${name} play`);
      else await rest(news.paced ? 1600 : news.presence[next.actor] === "here" ? 0 : 800);
    }
    const before = frame && next.pause ? next.lines.slice(0, next.pause.after) : [];
    if (frame && next.pause) {
      caption = captionOf(before);
      narrate(before);
      await click(`Click the ${next.pause.pile} to draw a card.`, "Draw", next.pause.pile);
    }
    if (next.actor === null) table?.relax();
    frame = next;
    caption = next.actor === null ? [] : captionOf(next.lines);
    narrate(next.lines.slice(before.length));
    draw();
  }

  async function show() {
    if (showing) return;
    showing = true;
    while (frames.length) {
      controls = null;
      offer("");
      await present(frames.shift());
    }
    showing = false;
    showPrompt();
  }

  async function send(move) {
    const number = controls.prompt.number;
    if (answered === number) return;
    answered = number;
    try {
      await tell("move", { prompt: number, ...move });
    } catch (error) {
      answered = 0;
      explain(error.message);
    }
  }

  function drawControls() {
    const held = (label, seat) => label === "hand" && seat === news.seat;
    draw((label, seat, face) => (held(label, seat) ? controls.onCard(face) : seat === null ? controls.onPile(label) : null));
    for (const card of byId("table").querySelectorAll(".near .hand .card")) {
      card.classList.toggle("idle", controls.prompt.by_cards && !card.matches("button"));
      card.classList.toggle("chosen", card.dataset.face === controls.chosen);
    }
    offer(controls.hint, ...controls.elements());
  }

  function showPrompt() {
    if (!frame) return;
    if (news.prompt) {
      if (controls?.prompt.number === news.prompt.number) return;
      controls = new Controls(news.prompt, send, drawControls);
      holdOff();
      return drawControls();
    }
    controls = null;
    draw();
    if (news.status === "over") showEnd();
    else offer(frame.turn === null || frame.turn === news.seat ? "" : `Waiting for ${news.names[frame.turn]}.`);
  }

  function showEnd() {
    holdOff();
    byId("record").replaceChildren(...news.record.flatMap(recordTable));
    const order = news.order && Object.assign(element("p", "", `Finishing order: ${news.order}`), { id: "order" });
    const again = !shared() && button("Play again", once(playAgain), "primary mild");
    const another = Object.assign(element("a", "", "Choose another game"), { href: "./" });
    offer(news.ending, ...[order, again, another].filter(Boolean));
    byId("record").scrollIntoView({ block: "nearest" });
    byId("controls").parentNode.scrollIntoView({ block: "nearest" });
  }

  function recordTable({ title, columns, rows }) {
    const row = (tag, [name, ...numbers]) =>
      element("tr", "", element("th", "", element("bdi", "", name)), ...numbers.map((text) => element(tag, "number", text)));
    const body = element("tbody", "", ...rows.map((cells) => row("td", cells)));
    const grid = element("table", "compact", element("thead", "", row("th", columns)), body);
    return [element("h2", "", title), element("div", "panel scrolls form", grid)];
  }

  async function playAgain() {
    try {
      location.hash = `seat=${(await request("tables", null, news.wish)).token}`;
      return true;
    } catch (error) {
      trouble(error.message);
    }
  }

  function showAway() {
    const away = news.status !== "over" && news.presence[news.seat] === "away";
    const fresh = away && byId("away").hidden;
    if (!away) byId("back").blur();
    byId("away").hidden = !away;
    if (fresh && byKeyboard) byId("back").focus();
  }

  function receive(fresh) {
    news = fresh;
    deadline = news.seconds === null ? null : Date.now() + 1000 * news.seconds;
    byId("title").textContent = news.title;
    byId("leave").hidden = news.status === "over";
    byId("show-rules").hidden = false;
    showWaitingRoom(news);
    showAway();
    if (frame || news.frames.length) byId("stage").hidden = false;
    else if (news.status === "over") deadEnd(news.ending);
    if (news.story && news.frames.length) {
      story = news.story.slice(0, news.story.length - news.frames[0].lines.length);
      frames.splice(0, Infinity, { ...news.frames[0], pause: null });
      if (!showing) frame = null;
    } else frames.push(...news.frames);
    show();
  }

  async function listen() {
    let after = -1;
    let version = -1;
    await tell("return").catch(() => {});
    while (news?.status !== "over") {
      try {
        const fresh = await request(`seat?version=${version}&after=${after}`, token);
        version = fresh.version;
        after = fresh.frames.at(-1)?.number ?? Math.max(after, 0);
        trouble("");
        receive(fresh);
      } catch (error) {
        if (error.status === 403) return deadEnd(error.message);
        trouble(`${error.message} Trying again…`);
        deadline = null;
        version = -1;
        await sleep(1000);
      }
    }
  }

  function sit(given) {
    token = given;
    history.replaceState(null, "", `#seat=${token}`);
    byId("joining").hidden = true;
    listen();
  }

  byId("joining").onsubmit = once(async () => {
    const name = byId("name").value.trim();
    try {
      const { token: given } = await request("join", null, { invite: address.get("invite"), name });
      remember(`invite ${address.get("invite")}`, given);
      remember("name", name);
      sit(given);
      return true;
    } catch (error) {
      trouble(error.message);
    }
  });
  byId("show-rules").onclick = () => showRules(news.game);
  byId("back").onclick = () => tell("return").catch((error) => trouble(error.message));
  byId("start").onclick = () => tell("start").catch((error) => trouble(error.message));
  byId("cancel").onclick = () => tell("leave").catch(() => {}).then(() => (location.href = "./"));
  byId("leave").onclick = () => confirm("Leave this game?") && byId("cancel").onclick();
  byId("pace").value = remembered("pace");
  byId("pace").value ||= "1";
  byId("pace").onchange = () => remember("pace", byId("pace").value);
  window.addEventListener("hashchange", (event) => {
    if (location.hash.includes("=")) location.reload();
    else history.replaceState(null, "", event.oldURL); // the link that skips to the content must not lose the seat
  });
  document.addEventListener("keydown", () => (byKeyboard = true));
  document.addEventListener("pointerdown", () => (byKeyboard = false));
  setInterval(() => {
    const left = deadline === null ? Infinity : Math.max(0, Math.round((deadline - Date.now()) / 1000));
    byId("clock").textContent = left <= 30 ? `${left} s left` : "";
  }, 500);

  token ??= remembered(`invite ${address.get("invite")}`);
  if (token) sit(token);
  else if (address.has("invite")) {
    byId("joining").hidden = false;
    byId("name").value = remembered("name") ?? "";
  } else deadEnd("This link leads to no seat.");
})();

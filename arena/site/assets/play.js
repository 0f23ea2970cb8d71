// A person's seat at an online table. The server sends frames as they happen; this page shows them at a human pace.
// The seat's token is in the address after #, which a browser sends to no server, so a reload returns to the seat.
"use strict";

(() => {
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
  let byKeyboard = false;
  let readyAt = 0;

  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const hurried = () => news.prompt && news.seconds !== null; // the clock runs while earlier turns are shown
  const rest = (milliseconds) => (document.hidden ? null : sleep((milliseconds * byId("pace").value) / (hurried() ? 6 : 1)));
  const shared = () => news.presence.filter((one) => one !== "bot").length > 1;
  const tell = (verb, body = {}) => request(`seat/${verb}`, token, body);

  function trouble(text) {
    Object.assign(byId("trouble"), { textContent: text, hidden: !text });
  }

  function offer(hint, ...elements) {
    byId("hint").textContent = hint;
    byId("hint").className = "";
    byId("controls").replaceChildren(...elements);
    const mildest = [...document.querySelectorAll("#controls > button:not(.raise)")].at(-1); // never a fold
    if (byKeyboard) (byId("table").querySelector("button") ?? mildest)?.focus({ preventScroll: true });
    if (elements.length || byId("table").querySelector("button")) byId("controls").parentNode.scrollIntoView({ block: "nearest" });
  }

  // New controls appear where the last ones were, so the second half of a double click must not reach them.
  const holdOff = () => (readyAt = performance.now() + (byId("pace").value > 0 ? 400 : 0));
  byId("stage").firstElementChild.addEventListener("click", (event) => performance.now() < readyAt && event.stopPropagation(), true);
  byId("stage").addEventListener("keydown", (event) => event.repeat && event.target.matches("button") && event.preventDefault());

  function draw(enliven) {
    table ??= new CardTable(byId("table"), news.names, news.seat);
    table.names = news.names;
    table.draw({ ...frame, caption, enliven });
    byId("round").textContent = news.rounds > 1 ? `Round ${frame.round + 1} of ${news.rounds}` : "Score";
    byId("unit").textContent = news.unit;
    const rows = news.names.map((name, seat) => {
      const absent = ["away", "invited"].includes(news.presence[seat]) && element("span", "tag warn", "away");
      const total = frame.totals[seat] + (frame.ending ? 0 : scoredSoFar(frame.parts, news.unit, seat));
      return element("tr", "", element("th", "name", element("bdi", "", name), " ", absent), element("td", "number", grouped(total)));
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
      if (shared()) setTimeout(resolve, 4000 * byId("pace").value);
      holdOff();
      draw((label, seat) => (label === pile && seat === null ? resolve : null));
      byId("table").querySelector("button")?.setAttribute("aria-label", `Draw from the ${pile}`);
      offer(hint, button(text, resolve, "primary"));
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
      Object.assign(byId("hint"), { textContent: error.message, className: "warn" });
    }
  }

  function drawControls() {
    draw((label, seat, face) => (label === "hand" && seat === news.seat ? controls.onCard(face) : null));
    for (const card of byId("table").querySelectorAll(".near .hand .card")) {
      card.classList.toggle("idle", controls.usesCards && !card.matches("button"));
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
    if (news.status === "over") {
      holdOff();
      const again = remembered("wish") && !shared() ? [button("Play again", playAgain, "primary")] : [];
      offer(news.ending, ...again, Object.assign(element("a", "", "Choose another game"), { href: "./" }));
    } else if (news.presence[news.seat] === "away") {
      offer("The referee is playing for you.", button("I am back", () => tell("return").catch(() => {}), "primary"));
    } else {
      offer(frame.turn === null || frame.turn === news.seat ? "" : `Waiting for ${news.names[frame.turn]}.`);
    }
  }

  async function playAgain() {
    try {
      location.hash = `seat=${(await request("tables", null, remembered("wish"))).token}`;
    } catch (error) {
      trouble(error.message);
    }
  }

  function showInvites() {
    const invites = Object.entries(news.invites).map(([seat, invite]) => {
      const link = Object.assign(element("input", "invite"), { readOnly: true, value: new URL(`#invite=${invite}`, location) });
      link.onfocus = () => link.select();
      return element("label", "", `Send this link to ${news.names[seat]}. It works once.`, link);
    });
    byId("invites").replaceChildren(...invites);
    const waiting = news.status === "waiting";
    byId("waiting").hidden = !waiting && !(invites.length && news.status === "playing");
    byId("start").hidden = !(waiting && invites.length);
    byId("cancel").hidden = !waiting;
  }

  function receive(fresh) {
    const seats = (one) => JSON.stringify([one?.status, one?.invites]);
    const known = seats(news);
    news = fresh;
    deadline = news.seconds === null ? null : Date.now() + 1000 * news.seconds;
    byId("title").textContent = news.title;
    byId("leave").hidden = news.status === "over";
    if (seats(news) !== known) showInvites();
    if (frame || news.frames.length) byId("stage").hidden = false;
    else if (news.status === "over") trouble(news.ending);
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
        if (error.status === 403) return trouble(error.message);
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

  byId("joining").onsubmit = async (event) => {
    event.preventDefault();
    const name = byId("name").value.trim();
    try {
      const { token: given } = await request("join", null, { invite: address.get("invite"), name });
      remember(`invite ${address.get("invite")}`, given);
      remember("name", name);
      sit(given);
    } catch (error) {
      trouble(error.message);
    }
  };
  byId("start").onclick = () => tell("start").catch((error) => trouble(error.message));
  byId("cancel").onclick = () => tell("leave").catch(() => {}).then(() => (location.href = "./"));
  byId("leave").onclick = () => confirm("Leave this game?") && byId("cancel").onclick();
  byId("pace").value = remembered("pace") ?? "1";
  byId("pace").onchange = () => remember("pace", byId("pace").value);
  window.addEventListener("hashchange", () => location.hash.includes("=") && location.reload());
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
  } else trouble("This link leads to no seat.");
})();

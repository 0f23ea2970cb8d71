// Steps through a match. The address holds the place: #round=3&turn=12&seat=1, where turn counts turns taken.
"use strict";

(() => {
  const match = JSON.parse(byId("data").textContent);
  const viewers = match.viewers; // seats, or null for a view from no seat
  const chunks = new Map([[0, Promise.resolve(match.first)]]);
  const arrivals = new Map();
  const at = { round: 0, turn: 0, view: 0 };
  const moments = document.querySelectorAll("a[href^='#round=']");
  let linkedFor = null; // the seat whose view those links keep
  let table = null;
  let drawnFor = "";
  let lastTurn = 0;
  let timer = null;
  let queue = Promise.resolve();

  window.arenaChunk = (number, chunk) => arrivals.get(number)(chunk);

  function load(number) {
    if (!chunks.has(number)) {
      const script = Object.assign(document.createElement("script"), { src: `${match.id}-${number}.js` });
      const arrival = new Promise((resolve, reject) => {
        arrivals.set(number, resolve);
        script.onerror = () => reject(chunks.delete(number));
      });
      chunks.set(number, arrival);
      document.head.append(script);
    }
    return chunks.get(number);
  }

  const within = (value, most) => Math.max(0, Math.min(most, Math.floor(value) || 0));
  const seatIn = (viewer) => (viewer === null ? "" : `&seat=${viewer}`);

  // `change` gives the new place from the old. Moves wait for each other, since a round may have to be loaded.
  function go(change, remember = true) {
    queue = queue
      .then(() => show({ ...at, ...change() }, remember))
      .catch(() => {
        pause();
        table?.caption.replaceChildren("That round could not be loaded.");
      });
  }

  async function show(wanted, remember) {
    showPrivate(viewers[wanted.view]);
    const number = within(wanted.round, match.rounds - 1);
    const chunk = await load(Math.floor(number / match.chunk));
    const round = chunk.rounds[number % match.chunk];
    const frames = round.views[wanted.view];
    lastTurn = frames.length - 1;
    const stepped = number === at.round && wanted.turn === at.turn + 1;
    Object.assign(at, { round: number, turn: within(wanted.turn, lastTurn), view: wanted.view });

    const parts = [];
    const story = [];
    for (const [, lines, size, changes] of frames.slice(0, at.turn + 1)) {
      for (let place = 0; place < changes.length; place += 2) parts[changes[place]] = chunk.table[changes[place + 1]];
      parts.length = size;
      story.push(...lines.map((line) => chunk.table[line]));
    }
    const [turn, lines] = frames[at.turn];
    const over = at.turn === lastTurn;
    const viewer = viewers[at.view];
    if (drawnFor !== `${at.view}`) table = new CardTable(byId("table"), match.names, viewer ?? 0);
    drawnFor = `${at.view}`;
    if (at.turn === 0) table.relax();
    if (!stepped) table.shown = null;
    const caption = at.turn ? captionOf(story.slice(story.length - lines.length)) : [`Round ${at.round}`];
    table.draw({ parts, turn, ending: over ? round.ending : null, caption });
    tellStory(byId("story"), story, lines.length);

    byId("score").querySelectorAll(".so-far").forEach((cell, seat) => {
      cell.textContent = grouped(round.before[seat] + (over ? round.ending.payoffs[seat] : scoredSoFar(parts, match.unit, seat)));
    });
    Object.assign(byId("scrub"), { max: lastTurn, value: at.turn });
    byId("where").replaceChildren(`${at.turn} of ${lastTurn}`, element("span", "", lastTurn === 1 ? " turn" : " turns"));
    byId("round").value = at.round;
    byId("rounds").querySelector("[aria-current]")?.removeAttribute("aria-current");
    [...byId("rounds").querySelectorAll("b")].find((one) => one.textContent === `${at.round}`)?.parentNode.setAttribute("aria-current", "true");
    byId("view").selectedIndex = at.view;
    const place = `#round=${at.round}&turn=${at.turn}${seatIn(viewer)}`;
    byId("link").href = place;
    if (remember) rememberSoon(place);
    if (over && at.round === match.rounds - 1) pause();
  }

  // A fault's message, and what a bot printed, can name the cards in its hand.
  function showPrivate(viewer) {
    for (const one of document.querySelectorAll("[data-private]")) one.hidden = viewer !== null && one.dataset.private !== `${viewer}`;
    byId("faults")?.toggleAttribute("hidden", !byId("faults").querySelector("li:not([hidden])"));
    if (linkedFor !== viewer) for (const link of moments) link.hash = link.hash.replace(/&seat=.*/, "") + seatIn(viewer);
    linkedFor = viewer;
  }

  // Browsers limit how often the address may change, and scrubbing would pass that.
  let remembering = null;
  function rememberSoon(place) {
    clearTimeout(remembering);
    remembering = setTimeout(() => history.replaceState(null, "", place), 150);
  }

  function fromAddress() {
    clearTimeout(remembering);
    const given = new URLSearchParams(location.hash.slice(1));
    const view = Math.max(0, viewers.indexOf(given.has("seat") ? Number(given.get("seat")) : null));
    const turn = given.get("turn") === "end" ? Infinity : Number(given.get("turn"));
    go(() => ({ round: Number(given.get("round")), turn, view }), false);
  }

  const forward = () =>
    at.turn < lastTurn || at.round === match.rounds - 1 ? { turn: at.turn + 1 } : { round: at.round + 1, turn: 0 };
  const backward = () => (at.turn || !at.round ? { turn: at.turn - 1 } : { round: at.round - 1, turn: Infinity });

  function pause() {
    clearTimeout(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  function play() {
    byId("play").textContent = "Pause";
    const finished = at.round === match.rounds - 1 && at.turn === lastTurn;
    go(finished ? () => ({ round: 0, turn: 0 }) : forward);
    timer = setTimeout(play, Number(byId("speed").value) * (at.turn + 1 === lastTurn ? 2.5 : 1));
  }

  const byHand = (change) => () => {
    pause();
    go(change);
  };
  const commands = {
    play: () => (timer === null ? play() : pause()),
    back: byHand(backward),
    step: byHand(forward),
    earlier: byHand(() => ({ round: at.round - 1, turn: 0 })),
    later: byHand(() => (at.round < match.rounds - 1 ? { round: at.round + 1, turn: 0 } : { turn: Infinity })),
  };
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
  byId("scrub").oninput = ({ target: { valueAsNumber } }) => byHand(() => ({ turn: valueAsNumber }))();
  byId("round").onchange = ({ target: { valueAsNumber } }) => byHand(() => ({ round: valueAsNumber, turn: 0 }))();
  byId("round").onfocus = pause; // or playing would write over what is being typed
  byId("view").onchange = ({ target: { selectedIndex } }) => go(() => ({ view: selectedIndex }));

  const keys = {
    " ": commands.play,
    ArrowLeft: commands.back,
    ArrowRight: commands.step,
    Home: byHand(() => ({ turn: 0 })),
    End: byHand(() => ({ turn: Infinity })),
    p: commands.earlier,
    n: commands.later,
    v: () => go(() => ({ view: (at.view + 1) % viewers.length })),
  };
  // These keys work wherever the focus is. A menu or the round box keeps ↑ and ↓, and a button keeps Enter.
  document.addEventListener("keydown", (event) => {
    const command = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const field = event.target.matches("select, [type=number]");
    const theirs = (event.key === " " && event.target.matches("summary")) || (field && event.shiftKey);
    if (!command || theirs || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (field) event.target.blur(); // which also enters a round that was typed
    if (!(event.repeat && event.key === " ")) command();
  });
  // A button is pressed when the space bar comes up.
  document.addEventListener("keyup", (event) => event.key === " " && event.target.matches("button") && event.preventDefault());
  function toAddress() {
    pause();
    fromAddress();
    byId("table").scrollIntoView({ block: "nearest" });
  }
  window.addEventListener("hashchange", () => location.hash.includes("=") && toAddress());
  // The browser reports no change if the address is that of the link already.
  for (const link of moments) link.onclick = () => void (link.hash === location.hash && toAddress());
  // A link to a part of the page must not take the place out of the address.
  for (const link of document.querySelectorAll(".skip, .count")) {
    link.onclick = (event) => {
      event.preventDefault();
      const part = Object.assign(byId(link.hash.slice(1)), { tabIndex: -1 });
      part.focus({ preventScroll: true });
      part.scrollIntoView();
    };
  }
  fromAddress();
})();

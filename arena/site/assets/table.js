// Draws a scene: piles, counters and marks, for any game. Text only ever enters the page as text.
// These are classic scripts, because a browser refuses modules in a page that is opened from disk.
"use strict";

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children.filter((child) => child !== null && child !== false && child !== ""));
  return made;
}

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en-US");
const signed = (number) => (number > 0 ? "+" : "") + grouped(number);

// A label of at most `room` letters for each name, and different labels for different names. See `short_names` in text.py.
function shortNames(names, room) {
  const tail = Math.floor(room / 3);
  const spelt = names.map((name) => [...name]);
  const twins = (labels, seat) => spelt.filter((_, other) => labels[other] === labels[seat] && names[other] !== names[seat]);
  const ends = spelt.map((own) => (own.length > room ? [...own.slice(0, room - tail - 1), "…", ...own.slice(-tail)] : own).join(""));
  const labels = spelt.map((own, seat) => {
    if (own.length <= room || !twins(ends, seat).length) return ends[seat];
    const parting = Math.max(...twins(ends, seat).map((other) => [...own, null].findIndex((letter, at) => letter !== other[at])));
    const word = own.slice(0, parting).findLastIndex((letter) => !/[\p{L}\p{N}]/u.test(letter)) + 1;
    const start = Math.max(parting - Math.floor(room / 2), word);
    const rest = own.slice(start);
    return (start ? "…" : "") + (rest.length < room ? rest : [...rest.slice(0, room - 2), "…"]).join("");
  });
  if (!labels.some((_, seat) => twins(labels, seat).length)) return labels;
  return labels.map((label, seat) => (spelt[seat].length > room ? `${[...label].slice(0, room - 2).join("")}#${seat + 1}` : label));
}

// Where a seat has a counter of the game's own unit, it counts before the round is over.
const scoredSoFar = (parts, unit, seat) =>
  parts.find((part) => part[0] === "counter" && part[1] === unit && part[2] === seat)?.[3] ?? 0;

class CardTable {
  static STANDARD = /^(10|[2-9JQKA])([♣♦♥♠])$/;
  static SUITS = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
  static RANKS = { J: "jack", Q: "queen", K: "king", A: "ace" };
  static CHIPS = ["pot", "bet", "stack"];

  // `near` is the seat at the bottom. The others follow it clockwise.
  constructor(root, names, near) {
    this.names = names;
    this.seats = names.map(() => element("div", "seat"));
    this.seats[near].classList.add("near");
    this.piles = element("div", "piles");
    this.counters = element("div", "counters");
    this.caption = element("p", "caption");
    this.caption.setAttribute("role", "status");
    this.middle = element("div", "middle", this.piles, this.counters, this.caption);
    this.shown = null;

    const others = names.slice(1).map((_, step) => this.seats[(near + 1 + step) % names.length]);
    [...others, this.middle, this.seats[near]].forEach((box, place) => (box.dataset.order = place));
    const corners = others.length >= 6 ? [others.shift(), others.pop()] : [null, null];
    const ends = others.length >= 3 ? [others.shift(), others.pop()] : [null, null];
    root.replaceChildren(
      element("div", "side", ...others),
      element("div", "side across", ends[0], this.middle, ends[1]),
      element("div", "side", corners[0], this.seats[near], corners[1]),
    );
    root.classList.toggle("crowded", names.length > 3);
    root.classList.toggle("full", names.length > 7);
    root.classList.toggle("few", names.length <= 5);

    const phone = matchMedia("(max-width: 44rem)");
    phone.onchange = () => {
      for (const box of [...this.seats, this.middle]) box.style.order = phone.matches ? box.dataset.order : "";
      this.relax();
    };
    phone.onchange();
  }

  // Boxes only grow during a round, so that what is below the table stays under the pointer.
  relax() {
    for (const box of [...this.seats, this.middle]) box.style.minHeight = "";
    this.shown = null;
  }

  // `enliven(pileLabel, seat, face)` may return a handler, which makes that card a button.
  // `ending` is the referee's account of a finished round.
  draw({ parts, turn, ending, caption, enliven = () => null }) {
    const own = (kind, seat) => parts.filter((part) => part[0] === kind && part[2] === seat);
    const before = this.shown;
    this.shown = new Set();
    const piles = (seat) => own("pile", seat).map((part) => this.pile(part, before, enliven));
    const counters = (seat) => own("counter", seat).map((part) => this.counter(part));
    const labels = shortNames(this.names, this.names.length > 3 ? 12 : 24);

    this.seats.forEach((box, seat) => {
      const best = ending?.winners.includes(seat);
      const name = element("bdi", "", labels[seat]);
      name.title = `Seat ${seat}: ${this.names[seat]}`;
      const marks = own("mark", seat).map(([, word]) => element("span", "mark", word));
      for (const [owner, word] of ending?.marks ?? []) if (owner === seat) marks.push(element("span", "mark warn", word));
      const payoff = ending ? element("span", best ? "payoff best" : "payoff", signed(ending.payoffs[seat])) : null;
      const drawn = piles(seat).filter(Boolean);
      box.replaceChildren(
        element("div", "plate", name, ...marks),
        ...drawn.filter((pile) => !pile.matches(".minor")),
        element("div", "counters", ...drawn.filter((pile) => pile.matches(".minor")), ...counters(seat), payoff),
      );
      box.dataset.seat = seat;
      box.classList.toggle("to-act", seat === turn);
    });
    this.piles.replaceChildren(...piles(null).filter(Boolean));
    this.counters.replaceChildren(...counters(null).filter(Boolean));
    const said = caption.slice(0, ending ? 1 : Infinity).map((line) => element("span", "", line));
    const told = (lines, kind) => lines.map((line) => element("strong", kind, line));
    const outcome = ending ? [element("span", "outcome", ...told(ending.lines, ""), ...told(ending.exits, "exit"))] : [];
    this.caption.replaceChildren(...said, ...outcome);
    const boxes = [...this.seats, this.middle];
    boxes.map((box) => box.offsetHeight).forEach((height, place) => (boxes[place].style.minHeight = `${height}px`));
  }

  pile([, label, seat, content], before, enliven) {
    const faces = typeof content === "number" ? Array(content).fill(null) : content;
    const held = seat !== null && (label === "hand" || label === "folded");
    const minor = seat !== null && !held;
    if (minor && !faces.length) return null;

    const heap = !held && typeof content === "number" && content > 0;
    const runs = heap ? [faces] : minor ? CardTable.runs(faces) : faces.map((face) => [face]);
    const cards = runs.map((run) => {
      const face = run.at(-1);
      const card = this.card(face, enliven(label, seat, face));
      if (run.length > 1) card.classList.add("stacked");
      if (run.length > 1 && face) card.title = run.join(" ");
      const key = `${seat} ${held || seat === null ? "" : label} ${face}`;
      if (face && before && !before.has(key)) card.classList.add("new");
      this.shown.add(key);
      return card;
    });
    if (!cards.length && seat === null) cards.push(element("span", "card gap"));

    const worded = faces.some((face) => face && !CardTable.STANDARD.test(face));
    const spread = worded || minor || cards.length <= (held ? 2 : 6);
    const row = element("div", spread ? "cards spread" : typeof content === "number" ? "cards backs" : "cards", ...cards);
    row.setAttribute("role", "group");
    row.setAttribute("aria-label", `${label}, ${faces.length} ${faces.length === 1 ? "card" : "cards"}`);
    const counted = held && typeof content === "number" && content > 2;
    const words = counted ? `${content} cards` : heap ? `${label}: ${content}` : seat === null ? label : "";
    const pile = element("div", `pile ${held ? label : minor ? "minor" : ""}`, row, words && element("small", "", words));
    pile.dataset.label = label;
    return pile;
  }

  // Cards of one rank that were laid down together lie in one stack.
  static runs(faces) {
    const rank = (face) => CardTable.STANDARD.exec(face)?.[1] ?? face;
    const runs = [];
    for (const face of faces) {
      if (runs.length && rank(runs.at(-1)[0]) === rank(face)) runs.at(-1).push(face);
      else runs.push([face]);
    }
    return runs;
  }

  card(face, onClick) {
    const card = element(onClick ? "button" : "span", "card");
    const [, rank, suit] = CardTable.STANDARD.exec(face) ?? [];
    let name = face;
    if (face === null) {
      card.classList.add("back");
      name = "face-down card";
    } else if (rank) {
      const symbol = `${suit}\ufe0e`; // as text, never as an emoji
      card.classList.toggle("red", "♦♥".includes(suit));
      card.classList.toggle("ten", rank === "10");
      card.append(element("span", "index", `${rank}\n${symbol}`), element("span", "pip", symbol));
      name = `${CardTable.RANKS[rank] ?? rank} of ${CardTable.SUITS[suit]}`;
    } else {
      card.classList.add("words");
      card.append(face);
      card.title = face;
    }
    if (face) card.dataset.face = face;
    card.setAttribute("aria-label", name);
    if (onClick) card.onclick = onClick;
    else if (face) card.setAttribute("role", "img");
    else card.setAttribute("aria-hidden", "true");
    return card;
  }

  counter([, label, , value]) {
    const asChips = CardTable.CHIPS.includes(label);
    if (label === "bet" && !value) return null;
    const height = value > 0 ? Math.min(4, String(value).length) : 0;
    const chips = asChips && element("span", `chips ${label}`, ...Array.from({ length: height }, () => element("i")));
    const word = label === "stack" ? element("span", "unseen", label) : label;
    return element("span", "counter", chips, word, element("b", "", grouped(value)));
  }
}

// The list of what has happened. A line is text, or [kind, text].
function tellStory(list, lines, fresh) {
  list.replaceChildren(
    ...lines.map((line, place) => {
      const [kind, text] = Array.isArray(line) ? line : ["", line];
      return element("li", place >= lines.length - fresh ? `${kind} fresh` : kind, text);
    }),
  );
  list.scrollTop = list.scrollHeight;
}

// What the middle of the table says of a frame: how it began, and how it ended.
function captionOf(lines) {
  const texts = lines.filter((line) => !Array.isArray(line));
  return texts.length > 2 ? [texts[0], texts.at(-1)] : texts;
}

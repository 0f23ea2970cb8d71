// The buttons, slider and clickable cards for one turn.
"use strict";

function button(text, onClick, classes = "") {
  return Object.assign(element("button", classes, text), { onclick: onClick, type: "button" });
}

// Says why a move was not made. Empty text clears it.
function explain(problem) {
  byId("problem").textContent = problem;
  if (problem) byId("problem").parentNode.scrollIntoView({ block: "nearest" });
}

class Controls {
  // `send` takes {choice} or {text}. `redraw` is called when the chosen card changes.
  constructor(prompt, send, redraw) {
    Object.assign(this, { prompt, send, redraw, chosen: null });
  }

  choicesFor(face) {
    return this.prompt.choices.filter((choice) => choice.cards.includes(face));
  }

  // A card that leaves only one thing to do does it. Otherwise it brings up its choices as buttons.
  onCard(face) {
    const choices = this.choicesFor(face);
    if (!choices.length) return null;
    return () => {
      if (choices.length === 1) this.send({ choice: choices[0].number });
      else this.choose(face);
    };
  }

  choose(face) {
    this.chosen = face;
    this.redraw();
    if (face) byId("controls").querySelector("button").focus();
  }

  onPile(label) {
    const choice = this.prompt.choices.find((one) => one.pile === label);
    return choice ? () => this.send({ choice: choice.number }) : null;
  }

  get hint() {
    if (this.chosen) return this.choicesFor(this.chosen)[0].question;
    const verb = this.prompt.choices.find((choice) => choice.cards.length)?.label.split(" ")[0].toLowerCase();
    return this.prompt.hint || (verb ? `Your turn: click a card to ${verb}.` : "Your turn.");
  }

  elements() {
    const { choices, slider, typing } = this.prompt;
    const shown = this.chosen ? this.choicesFor(this.chosen) : choices.filter((choice) => !choice.cards.length);
    const buttons = shown.map((one) => button(one.label, () => this.send({ choice: one.number }), one.mild ? "mild" : ""));
    if (this.chosen) return [...buttons, button("Cancel", () => this.choose(null))];
    return [...buttons, ...(slider ? this.slider(slider) : []), ...(typing ? [this.typing()] : [])];
  }

  // The box holds the amount. Typing never changes its text, and only a legal amount is sent.
  slider({ word, label, low, high, presets }) {
    const range = Object.assign(element("input"), { type: "range", ariaLabel: "Amount slider", min: low, max: high });
    const box = Object.assign(element("input"), { id: "amount", inputMode: "numeric", ariaLabel: "Amount", autocomplete: "off" });
    const amount = () => wholeNumber(box.value);
    const problem = () => {
      const choose = `a whole number from ${grouped(low)} to ${grouped(high)}.`;
      if (Number.isNaN(amount())) return `The amount must be ${choose}`;
      return amount() < low ? `That is too small. Type ${choose}` : amount() > high ? `That is too large. Type ${choose}` : "";
    };
    const submit = () => {
      explain(problem());
      box.ariaInvalid = Boolean(problem());
      if (problem()) box.focus();
      else this.send({ text: `${word} ${amount()}` });
    };
    const go = button("", submit, "primary raise");
    const follow = () => {
      if (!problem()) range.value = amount();
      go.textContent = `${label} ${problem() ? "…" : grouped(amount())}`;
      box.ariaInvalid = false;
      explain("");
    };
    const set = (value) => {
      box.value = value;
      follow();
    };
    range.oninput = () => set(range.value);
    box.oninput = follow;
    box.onfocus = () => box.select();
    box.onkeydown = range.onkeydown = (event) => {
      const step = event.target === box && { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (step) set(Math.min(high, Math.max(low, amount() + step || low)));
      if (event.key === "Enter" && !event.repeat) submit();
      if (step || event.key === "Enter") event.preventDefault();
    };
    set(low);
    const sizes = presets.map(([text, value]) => button(text, () => set(value), "minor"));
    return [go, element("div", "buttons sizing", box, range, ...sizes)];
  }

  typing() {
    const input = Object.assign(element("input"), { placeholder: "or type a move", ariaLabel: "Type a move", maxLength: 100 });
    const form = element("form", "buttons", input, element("button", "", "Send"));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.send({ text: input.value });
    };
    return form;
  }
}

// The buttons, slider and clickable cards for one turn.
"use strict";

function button(text, onClick, classes = "") {
  return Object.assign(element("button", classes, text), { onclick: onClick, type: "button" });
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
      if (choices.length === 1) return this.send({ choice: choices[0].number });
      this.chosen = face;
      this.redraw();
      byId("controls").querySelector("button").focus();
    };
  }

  get usesCards() {
    return this.prompt.choices.some((choice) => choice.cards.length);
  }

  get hint() {
    if (this.chosen) return "Choose one, or another card.";
    if (!this.usesCards) return "Your turn.";
    const verb = this.prompt.choices.find((choice) => choice.cards.length).label.split(" ")[0].toLowerCase();
    return `Your turn: click a card to ${verb}.`;
  }

  elements() {
    const { choices, slider, typing } = this.prompt;
    const shown = [...this.choicesFor(this.chosen), ...choices.filter((choice) => !choice.cards.length)];
    const buttons = shown.map((choice) => button(choice.label, () => this.send({ choice: choice.number })));
    return [...buttons, ...(slider ? this.slider(slider) : []), ...(typing ? [this.typing()] : [])];
  }

  slider({ word, label, low, high, presets }) {
    const bounds = { min: low, max: high, value: low };
    const range = Object.assign(element("input"), { type: "range", ariaLabel: "Amount slider" }, bounds);
    const exact = Object.assign(element("input"), { type: "number", ariaLabel: "Amount" }, bounds);
    const go = button("", () => this.send({ text: `${word} ${exact.value}` }), "primary raise");
    const set = (amount) => {
      range.value = exact.value = amount;
      go.textContent = `${label} ${grouped(Number(amount))}`;
    };
    range.oninput = () => set(range.value);
    exact.oninput = () => (exact.value ? set(exact.value) : (go.textContent = `${label} …`));
    exact.onkeydown = (event) => event.key === "Enter" && go.click();
    set(low);
    const sizes = presets.map(([text, amount]) => button(text, () => set(amount), "minor"));
    return [go, element("div", "buttons sizing", range, exact, ...sizes)];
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

// The form that makes a table.
"use strict";

(() => {
  const menu = JSON.parse(byId("data").textContent);
  const game = () => menu[byId("game").selectedIndex];

  function field(title, name, choices, chosen) {
    const select = element("select", "", ...choices.map(([value, text]) => new Option(text, value)));
    Object.assign(select, { name, value: chosen });
    return element("label", "", title, select);
  }

  function showSeats(chosen = [...byId("others").querySelectorAll("select")].map((select) => select.value)) {
    const choices = [...game().bots, ["person", "a friend"]];
    const seats = Array.from({ length: byId("seats").value - 1 }, (_, place) => {
      const known = choices.some(([key]) => key === chosen[place]);
      return field(`Opponent ${place + 1}`, "other", choices, known ? chosen[place] : "medium");
    });
    byId("others").replaceChildren(...seats);
  }

  function showGame() {
    const options = game().options.map((one) =>
      field(one.name[0].toUpperCase() + one.name.slice(1), one.name, one.choices.map((text) => [text, text]), one.default),
    );
    byId("options").replaceChildren(...options);
    byId("seats").replaceChildren(...game().seats.map((count) => new Option(count)));
    byId("rounds").value = game().rounds;
    showSeats();
  }

  byId("game").onchange = showGame;
  byId("seats").onchange = () => showSeats();
  byId("name").value = remembered("name") ?? "";
  byId("game").selectedIndex = Math.max(0, menu.findIndex((one) => one.name === remembered("wish")?.game));
  showGame();

  byId("lobby").onsubmit = async (event) => {
    event.preventDefault();
    const selects = (id) => [...byId(id).querySelectorAll("select")];
    remember("name", byId("name").value.trim());
    const wish = {
      game: game().name,
      name: byId("name").value.trim() || "Player",
      rounds: byId("rounds").valueAsNumber,
      options: Object.fromEntries(selects("options").map((select) => [select.name, select.value])),
      others: selects("others").map((select) => select.value),
    };
    try {
      const { token } = await request("tables", null, wish);
      remember("wish", wish);
      location.href = `table#seat=${token}`;
    } catch (error) {
      byId("trouble").textContent = error.message;
    }
  };
})();

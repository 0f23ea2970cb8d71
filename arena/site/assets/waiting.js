// The waiting room: who has come, and the links for those who have not.
"use strict";

function showWaitingRoom(news) {
  const waiting = news.status === "waiting";
  const invites = Object.entries(news.invites);
  const words = { here: "here", away: "left", invited: "not here yet", bot: "computer" };
  const roster = news.names.map((name, seat) => {
    const presence = seat === 0 && news.host_away ? "away" : words[news.presence[seat]];
    const ready = presence === words.here || presence === words.bot;
    return element("li", "", element("bdi", "", name), " ", element("span", ready ? "tag" : "tag warn", presence));
  });
  byId("roster").replaceChildren(...(waiting ? roster : []));
  const alone = waiting && news.seat !== 0 && news.host_away;
  byId("host-away").textContent = alone ? `${news.names[0]}, who made this table, is away. You can wait, start or leave.` : "";

  // A link that is being copied must stay as it is, so each is made only once.
  for (const label of [...byId("invites").children]) if (!(label.dataset.seat in news.invites)) label.remove();
  for (const [seat, invite] of invites) {
    if (byId("invites").querySelector(`[data-seat="${seat}"]`)) continue;
    const link = Object.assign(element("input", "invite"), { readOnly: true, value: new URL(`#invite=${invite}`, location) });
    link.onfocus = () => link.select();
    const label = element("label", "", `Send this link to ${news.names[seat]}. It works once.`, link);
    label.dataset.seat = seat;
    byId("invites").append(label);
  }
  byId("waiting").hidden = !waiting && !(invites.length && news.status === "playing");
  byId("start").hidden = !(waiting && (invites.length || alone));
  byId("cancel").hidden = !waiting;
}

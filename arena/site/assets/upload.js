// Sends a bot to the ladder, and shows what the check found.
"use strict";

(() => {
  const say = (text, kind, ...more) => byId("result").replaceChildren(element("p", `callout ${kind}`, text), ...more);

  function problem({ kind, message, source, situation }) {
    const details = [source && element("pre", "", source), situation && element("p", "soft", situation)];
    return element("li", "", element("span", "tag warn", kind), element("p", "", message), ...details);
  }

  async function send(file, token) {
    const most = byId("upload").dataset.most;
    if (file.size > most * 2 ** 20) return say(`An upload may have ${most} MB.`, "warn");
    say("Checking it…", "");
    const response = await fetch("upload", { method: "POST", body: file, headers: { Authorization: `Bearer ${token}` } });
    const { error, name, problems } = await response.json();
    if (error) return say(error, "warn");
    const accepted = `Accepted, as ${name}. The leaderboard updates as it plays.`;
    if (!problems.length) return say(accepted, "");
    say(`${accepted} These problems will lose it rounds:`, "warn", element("ul", "panel rows", ...problems.map(problem)));
  }

  byId("address").textContent = new URL("upload", location);
  byId("upload").onsubmit = async (event) => {
    event.preventDefault();
    byId("send").disabled = true;
    await send(byId("file").files[0], byId("token").value.trim()).catch(() =>
      say("It could not be sent. Check the token, choose the file again, and try once more.", "warn"),
    );
    byId("send").disabled = false;
  };
})();

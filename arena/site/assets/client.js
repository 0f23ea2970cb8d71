// Talking to the server from a page under /play/, remembering small things in this browser, and showing the rules.
"use strict";

// With a body it is a POST. A refusal is thrown with its `status`; a lost connection has none.
async function request(path, token, body) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const post = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`../api/${path}`, { headers, signal: AbortSignal.timeout(30000), ...post });
    answer = await response.json();
  } catch {
    throw new Error("The server cannot be reached.");
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

// A browser may refuse storage, and nothing here depends on it.
function remember(key, value) {
  try {
    localStorage.setItem(`arena ${key}`, JSON.stringify(value));
  } catch {}
}

function remembered(key) {
  try {
    return JSON.parse(localStorage.getItem(`arena ${key}`));
  } catch {
    return null;
  }
}

// A handler that ignores events while it is at work, and for good once it returns true, so a double click counts once.
function once(work) {
  let busy = false;
  window.addEventListener("pageshow", () => (busy = false)); // Back may bring the page back as it was left
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    busy = await work();
  };
}

// What was typed as a whole number, or NaN. A box of type "number" would drop the comma of 25,5 and read 255.
const wholeNumber = (text) => (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text.trim()) ? Number(text.replaceAll(",", "")) : NaN);

function showRules(game) {
  for (const section of byId("rules").querySelectorAll("section")) section.hidden = section.dataset.game !== game;
  byId("rules").showModal();
}

// Talking to the server from a page under /play/, and remembering small things in this browser.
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

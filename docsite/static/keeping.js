// Keeps what is typed in each form[data-keep]: in this tab at once, and on the server in a moment.
// The tab's copy lasts only until the server has it, and is what outlives a session.
const PAUSE = 500;
const SMALL_ENOUGH = 6000; // For a request that outlives its tab, once it is encoded.
const SIGNED_OUT = "You have been signed out. Your words are kept in this tab: reload it and sign in.";
const NOT_KEPT = "These words could not be kept. Copy them before you leave this page.";
const UNREACHED = "Your words have not reached the server yet. They are kept in this tab.";

const { user, keepAt } = document.getElementById("workspace").dataset;
const headers = JSON.parse(document.body.getAttribute("hx-headers"));
const prefix = `kept:${user}:`;
const waiting = () => Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
let timer;
let sending = Promise.resolve("");

export function warn(words) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", textContent: words });
  document.getElementById("messages").replaceChildren(notice);
}

async function sendWaiting() {
  for (const key of waiting()) {
    const kept = sessionStorage.getItem(key);
    const { url, body } = JSON.parse(kept);
    const request = { method: "POST", headers, body: new URLSearchParams(body), redirect: "manual" };
    const response = await fetch(url, { ...request, keepalive: kept.length < SMALL_ENOUGH }).catch(() => null);
    if (response?.type === "opaqueredirect" || response?.status === 403) return SIGNED_OUT;
    if (!response || response.status >= 500) return UNREACHED;
    if (sessionStorage.getItem(key) === kept) sessionStorage.removeItem(key);
    if (!response.ok) return NOT_KEPT;
  }
  return "";
}

// Resolves to what went wrong, if anything did. One send follows another, so the last words win.
function send() {
  timer = clearTimeout(timer);
  sending = sending.then(sendWaiting).then((problem) => {
    const warning = [SIGNED_OUT, UNREACHED].includes(document.getElementById("messages").textContent);
    if (problem) warn(problem);
    else if (warning) document.getElementById("messages").replaceChildren();
    for (const status of document.querySelectorAll("[data-kept]")) {
      status.textContent = problem || waiting().length ? "" : "They are kept.";
    }
    return problem;
  });
  return sending;
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-keep]");
  if (!form || !target.name) return;
  target.closest(".control")?.querySelector("[name=typed]").removeAttribute("disabled");
  const data = new FormData(form);
  const body = [...data].filter(([name, value]) => typeof value === "string" && name !== "csrfmiddlewaretoken");
  sessionStorage.setItem(`${prefix}${keepAt}:${placeOf(form)}`, JSON.stringify({ url: keepAt, body }));
  if (target.matches("textarea, input:not([type]), [type=text]")) {
    latest = { place: placeOf(form), name: target.name, words: target.value };
    copyLatest();
  }
  timer ??= setTimeout(send, PAUSE);
});
document.addEventListener("visibilitychange", () => document.hidden && waiting().length && send());

// The last words typed go into every box for them: a comment has one in Provenance and one beside
// the letter, and a box that is being redrawn comes back without what was typed meanwhile.
let latest;
const placeOf = (form) => `${form.elements.box.value}:${form.elements.about.value}`;

function copyLatest() {
  for (const form of document.querySelectorAll("form[data-keep]")) {
    const box = placeOf(form) === latest?.place && form.elements[latest.name];
    if (box && box.value !== latest.words) box.value = latest.words;
  }
}
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!target.closest("#assistant") && !waiting().length) latest = undefined;
});
document.addEventListener("htmx:afterSwap", copyLatest);

// Whatever is drawn or saved next must know the latest words, so it waits for them.
let isResuming = false;
document.addEventListener("submit", (event) => {
  if (isResuming || !waiting().length) return;
  event.preventDefault();
  event.stopPropagation();
  send().then((problem) => {
    if (problem === SIGNED_OUT) return location.reload();
    isResuming = true;
    if (event.target.isConnected) event.target.requestSubmit(event.submitter);
    isResuming = false;
  });
}, true);
document.addEventListener("htmx:confirm", (event) => {
  if (event.detail.verb !== "get" || !waiting().length || event.target.closest("#assistant")) return;
  event.preventDefault();
  send().then((problem) => problem === UNREACHED || event.detail.issueRequest(true));
});

// This page was drawn without the words that were still in the tab.
if (waiting().length) send().then((problem) => problem || waiting().length || location.reload());

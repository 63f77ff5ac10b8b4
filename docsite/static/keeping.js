// Keeps what is typed in each form[data-keep]: in this tab at once, and on the server in a moment.
import { SIGNED_OUT, UNREACHED, sendWaiting, waiting } from "./outbox.js";

const PAUSE = 500;

const { user, keepAt } = document.getElementById("workspace").dataset;
const prefix = `kept:${user}:`;
let timer;
let sending = Promise.resolve("");

export function warn(words) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", textContent: words });
  document.getElementById("messages").replaceChildren(notice);
}

// An answer that the server has is not sent as a change again, since another tab may change it next.
function settle() {
  for (const control of document.querySelectorAll("[data-control]")) {
    const typed = control.querySelector("[name=typed]");
    const { elements } = typed.form;
    elements[`was-${typed.value}`].value = elements[typed.value].value;
    typed.disabled = true;
  }
}

// Resolves to what went wrong, if anything did. One send follows another, so the last words win.
function send() {
  timer = clearTimeout(timer);
  sending = sending.then(() => sendWaiting(prefix)).then((problem) => {
    const warning = [SIGNED_OUT, UNREACHED].includes(document.getElementById("messages").textContent);
    if (!problem && !waiting(prefix).length) settle();
    if (problem) warn(problem);
    else if (warning) document.getElementById("messages").replaceChildren();
    for (const status of document.querySelectorAll("[data-kept]")) {
      status.textContent = problem || waiting(prefix).length ? "" : "They are kept.";
    }
    return problem;
  });
  return sending;
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-keep]");
  if (!form || !target.name) return;
  target.closest(".control, [data-control]")?.querySelector("[name=typed]").removeAttribute("disabled");
  const data = new FormData(form);
  const body = [...data].filter(([name, value]) => typeof value === "string" && name !== "csrfmiddlewaretoken");
  sessionStorage.setItem(`${prefix}${keepAt}:${placeOf(form)}`, JSON.stringify({ url: keepAt, body }));
  if (target.matches("textarea, input:not([type]), [type=text]")) {
    latest = { place: placeOf(form), name: target.name, words: target.value };
    copyLatest();
  }
  timer ??= setTimeout(send, PAUSE);
});
document.addEventListener("visibilitychange", () => document.hidden && waiting(prefix).length && send());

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
  if (!target.closest("#assistant") && !waiting(prefix).length) latest = undefined;
});
document.addEventListener("htmx:afterSwap", copyLatest);

// Whatever is drawn or saved next must know the latest words, so it waits for them.
let isResuming = false;
document.addEventListener("submit", (event) => {
  if (isResuming || !waiting(prefix).length) return;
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
  if (event.detail.verb !== "get" || !waiting(prefix).length || event.target.closest("#assistant")) return;
  event.preventDefault();
  send().then((problem) => problem === UNREACHED || event.detail.issueRequest(true));
});

// This page was drawn without the words that were still in the tab.
if (waiting(prefix).length) send().then((problem) => problem || waiting(prefix).length || location.reload());

// Working in the letter: sources beside it, the key to the next thing, and redrawing in place.
import { warn } from "./keeping.js";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const source = byId("source");
const valueOf = (key, within) => all("a.value", within ?? document).find((each) => each.dataset.key === key);

// A value's source

let opener;

function openSource(link) {
  if (!source.contains(link)) opener = { key: link.dataset.key, part: link.closest("[id^=section-]")?.id, link };
  wantsFocus = true;
  htmx.ajax("GET", link.href, { source, target: source, swap: "innerHTML" });
}

function closeSource() {
  source.replaceChildren();
  markOpen();
  const link = opener?.link.isConnected ? opener.link : valueOf(opener?.key, byId(opener?.part));
  link?.focus({ preventScroll: true });
}

function markOpen() {
  const key = source.firstElementChild?.dataset.key;
  for (const link of all("a.value")) link.classList.toggle("open", link.dataset.key === key);
}

// The next thing to do, or to read

let lastStop;
const nameOf = (stop) => stop?.getAttribute("href") ?? stop?.id;

// An adviser's list goes round. It is drawn afresh after each step, so a stop is known by name.
function nextTask() {
  const tasks = all("#to-do [data-stop]");
  return tasks[(tasks.findIndex((each) => nameOf(each) === nameOf(lastStop)) + 1) % tasks.length];
}

// A reviewer reads down the letter, from wherever they are.
function nextNote() {
  const from = document.activeElement.closest("#document-body") ? document.activeElement : lastStop;
  const isAhead = (stop) => from.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  return all("#document-body [data-stop]").find((each) => !from?.isConnected || isAhead(each));
}

function next() {
  lastStop = byId("to-do") ? nextTask() : nextNote();
  if (!lastStop) return (byId("decision") ?? byId("finish"))?.focus();
  if (lastStop.matches("a")) return lastStop.click();
  lastStop.focus({ preventScroll: true });
  lastStop.scrollIntoView({ block: "center" });
}

// The picker

function insert(button) {
  const picker = button.closest("[data-into]");
  const box = byId(picker.dataset.into);
  const list = picker.querySelector("select");
  if (!button.dataset.insert && !list.value) return list.focus();
  box.setRangeText(button.dataset.insert || `{${list.value}}`, box.selectionEnd, box.selectionEnd, "end");
  if (list) list.value = "";
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const pressed = event.target.closest("a.value, a[data-source], #source-close, #next, [data-insert]");
  if (!pressed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (pressed.id === "source-close") closeSource();
  else if (pressed.id === "next") next();
  else if (pressed.matches("[data-insert]")) insert(pressed);
  else if (pressed.matches(".own")) htmx.ajax("GET", pressed.href, { source: pressed });
  else openSource(pressed);
});

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // On a Mac, Option+N starts an accent, which must still work in a box.
  const isN = event.key === "n" || (event.code === "KeyN" && !target.matches("textarea, input"));
  if (isN && event.altKey && !event.ctrlKey) next();
  else if (event.key === "Escape" && source.firstElementChild) closeSource();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && target.form?.matches("[hx-boost]")) {
    target.form.querySelector("button:not([type=button])").click();
  } else if (!(event.key === "Enter" && target.matches("#writing:has(textarea) input"))) return;
  event.preventDefault(); // Enter alone would attest words that may be out of sight.
});

// Redrawing keeps the reader's place, the focus and whatever was unfolded.

let before;
let wantsFocus = false;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || !detail.target.matches("#document-body, #source")) return;
  for (const used of all("[autofocus]")) used.removeAttribute("autofocus");
  const active = document.activeElement;
  // An open section changes its height, so only what is above it can mark the place.
  const end = Math.min(innerHeight, byId("writing")?.getBoundingClientRect().top ?? Infinity);
  const inView = all("#document-body [id]").filter((each) => {
    const { top, height } = each.getBoundingClientRect();
    return height && top > 0 && top < end;
  });
  before = {
    marks: inView.map((each) => [each.id, each.getBoundingClientRect().top]),
    unfolded: all("details[id][open]").map((each) => each.id),
    hadFocus: active !== document.body,
    typing: active.matches("form[data-keep]:not(#writing) [id]") && [active.id, active.selectionStart],
    part: active.closest("[id^=section-], .pin[id], #to-do")?.id,
    key: (active.closest("[data-key]") ?? active.form?.querySelector("[data-key]"))?.dataset.key,
  };
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (!before || !detail.target.matches("#document-body, #source")) return;
  const { marks, unfolded, hadFocus, typing, part, key } = before;
  before = undefined;
  for (const id of unfolded) byId(id)?.setAttribute("open", "");
  markOpen();
  if (typing && byId(typing[0]) && !wantsFocus) {
    byId(typing[0]).focus({ preventScroll: true });
    byId(typing[0]).setSelectionRange?.(typing[1], typing[1]);
  }
  const isLost = hadFocus && document.activeElement === document.body;
  if (detail.target === source) {
    if (wantsFocus) {
      source.parentElement.scrollTop = source.scrollTop = 0;
      opener?.link.scrollIntoView({ block: "nearest" }); // On a phone the source may cover it.
    }
    if (wantsFocus || isLost) byId("source-title")?.focus({ preventScroll: true });
    wantsFocus = false;
    return;
  }
  const [id, top] = marks.find(([each]) => byId(each)) ?? [];
  if (id) scrollBy(0, byId(id).getBoundingClientRect().top - top);
  const opened = document.querySelector("#writing [autofocus]");
  if (opened) {
    source.replaceChildren();
    byId("writing").scrollIntoView({ block: "nearest" });
    opened.focus();
  } else if (isLost) {
    const place = valueOf(key, byId(part)) ?? byId(part)?.querySelector("a.value") ?? byId(part);
    const heir = place ?? valueOf(key) ?? byId("finish");
    heir?.focus({ preventScroll: true });
    heir?.scrollIntoView({ block: "nearest" });
  }
  htmx.trigger(document.body, "redrawn");
});

function failed({ detail }) {
  if (detail.target === source && detail.xhr.status === 404) closeSource();
  else if (!detail.elt.closest("#assistant")) warn("That did not go through. Reload the page and try again: your words are kept.");
}
document.addEventListener("htmx:responseError", failed);
document.addEventListener("htmx:sendError", failed);
markOpen();

// The blueprint editor: a text editor for each section, kept as it is typed, beside a preview.
import { Editor, addRule, extensions, isInARow, rangeOf, valuesCalled, withoutFalseWords } from "./editor-nodes.js";
import { UNREACHED, sendWaiting, waiting } from "./outbox.js";

const PAUSE = 500;
const RETRY = 5000;
const FORKED = "You changed this section in another tab too, so both versions are kept. Reload the page to see them.";

const byId = (id) => document.getElementById(id);
const { at, tab, user } = byId("editor").dataset;
const prefix = `blueprint:${user}:${at}:`;
const dialog = byId("dialog");
const editors = [];
const cardOf = (editor) => editor.view.dom.closest("[data-part]");
let current; // The editor that was last used.
let blank; // The key of the blank that is being matched.
let timer;
let sending = Promise.resolve("");
let advice = "";

// Keeping

function keep(name, address, body) {
  sessionStorage.setItem(prefix + name, JSON.stringify({ url: `${at}${address}/`, body }));
  byId("saved").textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE);
}

function keepCard(card) {
  const body = { part: card.dataset.part, seen: card.dataset.seen, tab };
  for (const each of editors.filter((editor) => cardOf(editor) === card)) body[each.options.element.dataset.name] = JSON.stringify(each.getJSON());
  for (const control of card.querySelectorAll(".settings :is(select, :checked)[name]")) body[control.name] = control.value;
  keep(body.part, "section", body);
}

const say = (words) => Object.assign(byId("trouble"), { textContent: words, className: words ? "notice error" : "" });

async function answered(response) {
  const { forked, problem } = await response.json();
  advice = forked ? FORKED : (problem ?? advice);
}

// Resolves to what went wrong, if anything did.
function send() {
  clearTimeout(timer);
  sending = sending.then(async () => {
    if (!waiting(prefix).length) return "";
    const problem = await sendWaiting(prefix, answered);
    say(problem || advice);
    byId("saved").textContent = problem ? "Not saved" : waiting(prefix).length ? "Saving…" : "Saved";
    if (problem === UNREACHED) timer = setTimeout(send, RETRY);
    if (!problem) redraw();
    return problem;
  });
  return sending;
}

// The preview

let drawing = Promise.resolve();
let isDue = false;

function redraw() {
  if (isDue) return;
  isDue = true;
  drawing = drawing.then(async () => {
    isDue = false;
    const query = new URLSearchParams(new FormData(byId("case")));
    const scrolled = document.querySelector("#preview .paper")?.scrollTop;
    await htmx.ajax("GET", `${at}preview/?${query}`, { source: "#preview", target: "#preview", swap: "outerHTML" }).catch(() => {});
    document.querySelector("#preview .paper")?.scrollTo(0, scrolled);
  });
}

function showInPreview(card) {
  const number = byId("preview").dataset.parts.split(" ").indexOf(card.dataset.part);
  const section = document.querySelector(`#preview [data-section="${number}"]`);
  section?.parentElement.scrollTo(0, section.offsetTop - 60);
}

// Dialogs

async function open(address, query = {}) {
  if (await send()) return;
  const part = cardOf(current).dataset.part;
  await htmx.ajax("GET", `${at}${address}/?${new URLSearchParams({ part, ...query })}`, "#dialog-body");
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("input, select")?.focus();
}

function pickFor(key, q = "") {
  blank = key;
  open("values", { q });
}

function openChip({ key, label, blank: isBlank }) {
  if (isBlank) pickFor(key, label);
  else if (!["adviser", "as_at", "previous_date", "subject", "account", "number"].includes(key)) open(`values/${key}`);
}

function change(editor, steps) {
  const transaction = editor.state.tr;
  steps(transaction);
  if (transaction.docChanged) editor.view.dispatch(transaction);
}

function repeatRow(transaction, place, each) {
  if (each && isInARow(transaction.doc, place)) addRule(transaction, place, each);
}

function replaceValues(key, attrs, each) {
  for (const editor of editors) {
    change(editor, (transaction) => {
      for (const { pos, node } of valuesCalled(transaction.doc, key).reverse()) {
        transaction.setNodeMarkup(transaction.mapping.map(pos), null, attrs, node.marks);
        if (!cardOf(editor).querySelector("[name=repeat]").value) repeatRow(transaction, transaction.mapping.map(pos), each);
      }
    });
  }
}

const AFTER_A_DIALOG = {
  picked({ key, label, each }) {
    if (blank) return replaceValues(blank, { key, label }, each);
    change(current, (transaction) => {
      transaction.replaceSelectionWith(current.schema.nodes.value.create({ key, label }));
      repeatRow(transaction, transaction.selection.from, each);
    });
  },
  renamed: ({ key, label }) => replaceValues(key, { key, label }),
  ruled: ({ rule, label }) => change(current, (transaction) => addRule(transaction, transaction.selection.from, rule, label)),
  redraw() {},
};

for (const [name, act] of Object.entries(AFTER_A_DIALOG)) {
  dialog.addEventListener(name, ({ detail }) => {
    dialog.close();
    act(detail);
    current.view.focus();
    if (!waiting(prefix).length) redraw();
  });
}

dialog.addEventListener("htmx:afterSettle", ({ target }) => target.id === "dialog-body" && dialog.querySelector("input, select")?.focus());
dialog.addEventListener("htmx:responseError", ({ detail }) => {
  byId("dialog-body").textContent = detail.xhr.status === 409 ? detail.xhr.responseText : "That could not be done. Reload the page, and try again.";
});
dialog.addEventListener("keydown", (event) => {
  const isCurrent = event.target.id === "search" && byId("found").dataset.q === event.target.value.trim();
  if (event.key === "Enter" && isCurrent) byId("found").querySelector("button")?.click();
});

// Buttons

const repeatLine = (rule) => () => change(current, (transaction) => addRule(transaction, transaction.selection.from, rule));
const COMMANDS = {
  value: () => pickFor(null),
  bold: (chain) => chain.toggleBold().run(),
  heading: (chain) => chain.toggleHeading({ level: 3 }).run(),
  bulletList: (chain) => chain.toggleBulletList().run(),
  orderedList: (chain) => chain.toggleOrderedList().run(),
  blockquote: (chain) => chain.toggleBlockquote().run(),
  table: (chain) => chain.insertTable({ rows: 2, cols: 2, withHeaderRow: true }).run(),
  condition: () => open("condition"),
  whole: () => open("condition", { whole: "on" }),
  account: repeatLine("account"),
  person: repeatLine("person"),
};

addEventListener("click", ({ target }) => {
  const button = target.closest("button[type=button]");
  if (!button || !current) return;
  const { do: command, match, typed, key } = button.dataset;
  const inCard = editors.filter((editor) => cardOf(editor) === button.closest("[data-part]"));
  current = inCard.includes(current) ? current : (inCard[0] ?? current);
  if ("close" in button.dataset) dialog.close();
  else if (key) openChip({ key });
  else if (match) openChip(inCard.flatMap((editor) => valuesCalled(editor.state.doc, match))[0].node.attrs);
  else if (typed) makeAValue(inCard, typed);
  else if (command) (COMMANDS[command] ?? ((chain) => chain[command]().run()))(current.chain().focus());
});

function makeAValue(among, typed) {
  const holder = among.find((editor) => rangeOf(editor.state.doc, typed));
  if (!holder) return;
  (current = holder).commands.setTextSelection(rangeOf(holder.state.doc, typed));
  pickFor(null, /\d/.test(typed) ? "" : typed);
}

// A button that leaves the page waits for the last words to be kept.
byId("arrange").addEventListener("submit", async (event) => {
  if (!waiting(prefix).length) return;
  event.preventDefault();
  if (!(await send())) byId("arrange").requestSubmit(event.submitter);
});
addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || !waiting(prefix).length || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await send();
  location.assign(link.href);
});
addEventListener("pagehide", send);

byId("head").addEventListener("input", ({ target }) => keep(target.name, "head", { [target.name]: target.value }));
byId("editor").addEventListener("change", ({ target }) => target.closest(".settings") && keepCard(target.closest("[data-part]")));
// A toolbar button leaves the cursor where it is.
document.querySelector(".toolbar").addEventListener("mousedown", (event) => event.target.closest("[data-do]") && event.preventDefault());

function showState({ editor }) {
  if (editor !== current) return;
  byId("table-tools").hidden = !editor.isActive("table");
  for (const name of ["bold", "heading", "bulletList", "orderedList", "blockquote"]) {
    document.querySelector(`[data-do=${name}]`).setAttribute("aria-pressed", editor.isActive(name));
  }
}

function start() {
  const nodes = JSON.parse(byId("nodes").textContent);
  for (const element of document.querySelectorAll("[data-name]")) {
    const { name, label } = element.dataset;
    const card = element.closest("[data-part]");
    const editor = new Editor({
      element,
      extensions: extensions(name === "text"),
      content: nodes[card.dataset.part][name],
      injectCSS: false, // The Content-Security-Policy allows no inline style.
      enablePasteRules: false, // A star that is pasted or typed is a star.
      enableInputRules: ["bulletList", "orderedList"],
      editorProps: {
        transformPastedHTML: withoutFalseWords,
        attributes: { "aria-label": label, "aria-multiline": "true", role: "textbox" },
        handleClickOn: (view, place, node, start, event, direct) => void (direct && node.type.name === "value" && openChip(node.attrs)),
        handleKeyDown(view, event) {
          const { node } = view.state.selection;
          if (event.key !== "Enter" || node?.type.name !== "value") return false;
          openChip(node.attrs);
          return true;
        },
      },
      onUpdate: () => keepCard(card),
      onTransaction: showState,
      onFocus() {
        if (current !== editor) showInPreview(card);
        current = editor;
        showState({ editor });
      },
    });
    editors.push(editor);
  }
  current = editors[0];
}

// Words that an earlier visit could not send go first, so that this page is drawn with them.
// Until they have gone, nothing can be typed over them.
async function sendEarlierWords() {
  const problem = await sendWaiting(prefix);
  if (!waiting(prefix).length) return location.reload();
  say(problem);
  setTimeout(sendEarlierWords, RETRY);
}

if (waiting(prefix).length) sendEarlierWords();
else start();

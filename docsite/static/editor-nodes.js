// What a section's text may hold. There is no link, image or HTML, so none can be typed or pasted.
import * as tiptap from "./django_prose_editor/editor.js";

const attribute = (name, fallback = null) => ({
  default: fallback,
  parseHTML: (element) => (fallback === false ? element.dataset[name] === "true" : element.dataset[name]),
  renderHTML: (attrs) => (attrs[name] ? { [`data-${name}`]: attrs[name] } : {}),
});

// One thing that is selected, moved and deleted whole.
const atom = (name, attributes, said, { tag = "span", inline = true } = {}) =>
  tiptap.Node.create({
    name,
    inline,
    group: inline ? "inline" : "block",
    atom: true,
    addAttributes: () => attributes,
    parseHTML: () => [{ tag: `${tag}.${name}` }],
    renderHTML: ({ node, HTMLAttributes }) => [tag, { ...HTMLAttributes, class: `chip ${name}` }, ...said(node.attrs)],
  });

const Value = atom("value", { key: attribute("key"), label: attribute("label"), blank: attribute("blank", false) }, (a) => [a.label]);
const Rule = atom("rule", { rule: attribute("rule"), label: attribute("label"), cell: attribute("cell", false) }, (a) => [a.label]);
// The end of a sentence that has a rule of its own. In the letter, the next runs on from it.
const Sentence = atom("sentence", {}, () => ["runs on", ["br"]]);
const Verbatim = atom("verbatim", { text: attribute("text") }, (a) => [a.text], { tag: "pre", inline: false });

const Title = tiptap.Node.create({
  name: "title",
  content: "(text | value)*",
  marks: "",
  defining: true,
  parseHTML: () => [{ tag: "h2.title" }],
  renderHTML: () => ["h2", { class: "title" }, 0],
});

const oneParagraph = { content: "paragraph" };

export const extensions = (hasTitle) => [
  tiptap.Document.extend({ content: hasTitle ? "title block+" : "block+" }),
  tiptap.Paragraph,
  tiptap.Text,
  Title,
  tiptap.Heading.configure({ levels: [2, 3] }),
  tiptap.Bold,
  tiptap.Italic,
  tiptap.HardBreak,
  tiptap.Blockquote.extend({ content: "paragraph+" }),
  tiptap.BulletList,
  tiptap.OrderedList,
  tiptap.ListItem.extend(oneParagraph),
  tiptap.Table,
  tiptap.TableRow,
  tiptap.TableCell.extend(oneParagraph),
  tiptap.TableHeader.extend({
    ...oneParagraph,
    addAttributes() {
      return { ...this.parent(), align: attribute("align") };
    },
  }),
  Value,
  Rule,
  Sentence,
  Verbatim,
  tiptap.History,
  tiptap.Gapcursor,
  tiptap.Placeholder.configure({
    showOnlyCurrent: false,
    placeholder: ({ node }) => (node.type.name === "title" ? "Heading, if it has one" : "Write here"),
  }),
];

// Where the line at this place starts, and its nodes. A table's row is one line.
function lineAt($place) {
  const row = tiptap.findParentNodeClosestToPos($place, (node) => node.type.name === "tableRow");
  const nodes = [];
  if (row) {
    row.node.descendants((node) => void nodes.push(node));
    return { start: row.pos + 3, nodes, takesRules: row.node.firstChild.type.name !== "tableHeader" };
  }
  let [start, isPast] = [$place.start(), false];
  $place.parent.forEach((node, offset) => {
    const isBreak = ["hardBreak", "sentence"].includes(node.type.name);
    if (isBreak && offset >= $place.parentOffset) isPast = true;
    else if (isBreak) [start, nodes.length] = [$place.start() + offset + 1, 0];
    else if (!isPast) nodes.push(node);
  });
  return { start, nodes, takesRules: $place.parent.isTextblock && $place.parent.type.name !== "title" };
}

// A repeat goes first, so that any condition is asked of each account or person in turn.
export function addRule(change, place, rule, label = `For each ${rule}`) {
  const { start, nodes, takesRules } = lineAt(change.doc.resolve(place));
  const rules = nodes.filter((node) => node.type.name === "rule" && !node.attrs.cell).map((node) => node.attrs.rule);
  const isCondition = (each) => each.startsWith("if(");
  if (!takesRules || rules.includes(rule) || !(isCondition(rule) || rules.every(isCondition))) return;
  let at = start;
  while (isCondition(rule) && change.doc.nodeAt(at)?.type.name === "rule") at += 1;
  change.insert(at, change.doc.type.schema.nodes.rule.create({ rule, label }));
}

// A row or a list's item can repeat unasked. A sentence that did would seldom read as it was meant.
export const isInARow = (doc, place) => !!tiptap.findParentNodeClosestToPos(doc.resolve(place), (node) => ["tableRow", "listItem"].includes(node.type.name));

// Without its formatting, struck-out text would be said after all, and a raised 3 would join its 2.
export function withoutFalseWords(html) {
  const { body } = new DOMParser().parseFromString(html.replace(/<style[^]*?<\/style>|\sstyle=/gi, (found) => (found.endsWith("=") ? " data-style=" : "")), "text/html");
  for (const struck of body.querySelectorAll("s, del, strike, [data-style*='line-through']")) struck.remove();
  for (const raised of body.querySelectorAll("sup")) if (/^\d/.test(raised.textContent)) raised.prepend("^");
  for (const plain of body.querySelectorAll("b[data-style*='normal']")) plain.replaceWith(...plain.childNodes);
  return body.innerHTML;
}

export const valuesCalled = (doc, key) => tiptap.findChildren(doc, (node) => node.attrs.key === key);

export function rangeOf(doc, words) {
  for (const { node, pos } of tiptap.findChildren(doc, (each) => each.isTextblock)) {
    const index = node.textBetween(0, node.content.size, "", "\ufffc").indexOf(words);
    if (index >= 0) return { from: pos + 1 + index, to: pos + 1 + index + words.length };
  }
}

export const Editor = tiptap.Editor;

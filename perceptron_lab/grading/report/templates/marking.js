"use strict";
// A card is one answer, with all the students who gave it. Their marks in marks.csv come with the
// page. A marker's own are entries, kept in the browser until `grade` has merged them.
const $ = (id) => document.getElementById(id);
const { format, folder, questions } = JSON.parse($("data").textContent);
const COMMENT_KEYS = "qwertyuiopdfghjkl";
const MOST_SHARES = 8;
const NO_MARK = { points: null, lines: "", comment: "" };

const prefix = `perceptron-lab ${folder} `;
const stored = new Map();
let canStore = true;
function load() {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix)))
      stored.set(key.slice(prefix.length), JSON.parse(localStorage.getItem(key)));
  } catch { canStore = false; }
}
function keep(key, value) {
  stored.set(key, value);
  try { localStorage.setItem(prefix + key, JSON.stringify(value)); } catch { canStore = false; }
}
load();
keep("source", stored.get("source") ?? crypto.getRandomValues(new Uint32Array(2)).join("x"));
const source = stored.get("source");

let question, cards, at;
const keyOf = (card, q = question) => `mark ${q.id} ${card.work}`;
const cardsByKey = new Map(questions.flatMap((q) => q.cards.map((card) => [keyOf(card, q), card])));

function isMerged(entry, card) {
  const members = card?.members.filter((member) => entry.owners.includes(member.owner)) ?? [];
  return members.length > 0 && members.every((member) => member.merged[source] >= entry.time);
}
const entries = () => [...stored].filter(([key]) => key.startsWith("mark "));
const unsaved = () => entries().filter(([key, entry]) =>
  entry.time > (stored.get("saved") ?? 0) && !isMerged(entry, cardsByKey.get(key))).length;

function entryOf(card, q = question) {
  const entry = stored.get(keyOf(card, q));
  return entry && entry.out_of === q.most && !isMerged(entry, card) ? entry : null;
}
function markOf(card) {
  const recorded = card.members.find(({ state }) => state[0] !== null) ?? card.members[0];
  const [points, lines] = recorded.state;
  // What was written to only some of these students stays with them.
  const isToAll = (text) => card.members.every(({ comment }) => paragraphs(comment).includes(text));
  return entryOf(card) ?? { points, lines, comment: paragraphs(recorded.comment).filter(isToAll).join("\n\n") };
}

/** Why a mark that the card already has cannot be left as it is. */
function flagsOf(card, q = question) {
  const entry = entryOf(card, q), flags = new Set();
  const members = card.members.filter((member) => !entry?.owners.includes(member.owner));
  for (const { changed, state: [points, , by, disagreement] } of members) {
    if (changed) flags.add("This answer has changed since it was marked.");
    if (disagreement)
      flags.add(`The marks disagree. ${points === null ? "" : `${by || "marks.csv"} gave ${points}; `}${disagreement}`);
  }
  const isNew = ({ state }) => state[0] === null;
  if (members.some(isNew) && (entry || !members.every(isNew)))
    flags.add("Another student has this very answer, and no mark for it yet.");
  return [...flags];
}
function isDone(card, q = question) {
  const points = (entryOf(card, q) ?? { points: card.members[0].state[0] }).points;
  return points !== null && !flagsOf(card, q).length;
}

function give(changes) {
  const card = cards[at], last = stored.get(keyOf(card));
  const { points, lines, comment } = { ...markOf(card), ...changes };
  const seen = card.members.map((member) => member.state);
  if (last) seen.push(...last.replaces);
  const withdraws = [...(last?.withdraws ?? []), ...(entryOf(card) ? [] : paragraphs(markOf(card).comment))];
  keep(keyOf(card), {
    question: question.id, work: card.work, out_of: question.most,
    owners: card.members.map((member) => member.owner),
    points, lines, comment,
    time: Math.max(Date.now(), (last?.time ?? 0) + 1, (stored.get("saved") ?? 0) + 1),
    replaces: [...new Set(seen.map((state) => JSON.stringify(state)))].map((text) => JSON.parse(text)),
    withdraws: [...new Set(withdraws)],
  });
  showMark();
}

const ticks = () => question.rubric.map((_, k) => markOf(cards[at]).lines[k] === "y");
const worth = (ticked) => question.rubric.reduce((sum, [points], k) => sum + points * ticked[k], 0);
const letters = (ticked) => ticked.map((is) => (is ? "y" : "n")).join("");
const within = (points) => Math.min(question.most, Math.max(0, Math.round(points * 1e4) / 1e4));

function tick(line) {
  const before = ticks(), after = before.map((is, k) => is !== (k === line));
  const { points, lines } = markOf(cards[at]);
  const adjustment = lines ? points - worth(before) : 0;
  give({ points: within(worth(after) + adjustment), lines: letters(after) });
}
const tickAll = (is) => give({ points: is ? question.most : 0, lines: letters(ticks().fill(is)) });
function adjust(steps) {
  const { points, lines } = markOf(cards[at]), step = question.most < 2 ? 0.25 : 0.5;
  give({ points: within((points ?? 0) + steps * step), lines: points === null ? letters(ticks()) : lines });
}

const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => part.trim()).filter(Boolean);
/** The comments in use for this question. Each keeps its place, and so its key. */
function comments() {
  const used = question.cards.flatMap((card) => paragraphs(markOf(card).comment));
  return [...new Set([...(stored.get(`comments ${question.id}`) ?? []), ...used])];
}
const rememberComments = () => keep(`comments ${question.id}`, comments());
function reuse(text) {
  const own = paragraphs(markOf(cards[at]).comment);
  rememberComments();
  give({ comment: (own.includes(text) ? own.filter((part) => part !== text) : [...own, text]).join("\n\n") });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
function choice(key, isOn, onclick, ...children) {
  const button = element("button", { onclick }, element("kbd", {}, key ?? ""), ...children);
  button.setAttribute("aria-pressed", isOn);
  return button;
}

function showState() {
  const due = unsaved();
  $("unsaved").textContent = due ? `Save ${due} unsaved mark${due > 1 ? "s" : ""} to a file` : "Save to a file";
  $("save").classList.toggle("due", due > 0);
  $("progress").textContent = `${cards.filter((card) => isDone(card)).length} of ${cards.length} marked`;
  if (!canStore) say("This browser is keeping nothing. Save to a file before you close the tab.");
}
function showMark() {
  const card = cards[at], { points, lines, comment } = markOf(card), ticked = ticks();
  const extra = lines ? Math.round((points - worth(ticked)) * 100) / 100 : 0;
  $("points").textContent = points === null ? "Not marked"
    : `${+points.toFixed(2)} of ${question.most}${extra ? ` (${extra > 0 ? "+" : "−"}${Math.abs(extra)})` : ""}`;
  $("rubric").replaceChildren(...question.rubric.map(([value, innerHTML], k) =>
    choice(k < 9 ? `${k + 1}` : "", ticked[k], () => tick(k),
      element("div", { className: "prose", innerHTML }), element("b", {}, `${+value.toFixed(2)}`))));
  const flags = flagsOf(card);
  $("confirm").hidden = !flags.length || points === null;
  const recorded = new Set(card.members.map(({ state }) => state[0]).filter((value) => value !== null));
  if (recorded.size > 1 && !entryOf(card))
    flags.push(`marks.csv gives these students ${[...recorded].join(" and ")}. A mark here replaces them all.`);
  $("flags").replaceChildren(...flags.map((text) => element("p", {}, text)));
  if (document.activeElement !== $("comment")) {
    $("comment").value = comment;
    $("comments").replaceChildren(...comments().map((text, k) => choice(COMMENT_KEYS[k]?.toUpperCase(),
      paragraphs(comment).includes(text), () => reuse(text), element("span", {}, text))));
  }
  showState();
}
function showPictures() {
  for (const image of $("answer").querySelectorAll("img[data-picture]:not([src])")) {
    const address = $(image.dataset.picture);
    if (address && (address.nextSibling || document.readyState !== "loading")) image.src = address.textContent;
    else if (document.readyState === "loading") return setTimeout(showPictures, 100);
  }
}
function showAnswer() {
  const card = cards[at], { html, typed } = JSON.parse($(`${question.id}-${card.work}`).textContent);
  const page = element("template", { innerHTML: html }).content;
  for (const image of page.querySelectorAll("img[src]")) {
    image.dataset.picture = image.getAttribute("src").slice(1);
    image.removeAttribute("src");
  }
  for (const link of page.querySelectorAll("a")) link.target = "_blank";
  $("answer").replaceChildren($("typed").checked ? element("pre", {}, typed) : page);
  const count = card.members.length;
  $("place").textContent = `Answer ${at + 1} of ${cards.length}`;
  $("count").textContent = count > 1 ? `${count} students gave this very answer.` : "";
  $("students").textContent = card.members.map((member) => member.name).join("; ");
  showPictures();
}
const rest = () => $("work").focus({ preventScroll: true });
const say = (text) => { $("notice").textContent = text; };

function go(place) {
  at = (place + cards.length) % cards.length;
  say("");
  showAnswer();
  showMark();
  $("work").scrollTop = 0;
  rest();
}
function next() {
  const order = cards.map((_, k) => (at + 1 + k) % cards.length);
  const place = order.find((k) => !isDone(cards[k]));
  if (place !== undefined) return go(place);
  const left = questions.filter((q) => share(q).some((card) => !isDone(card, q))).map((q) => q.id);
  say(`These are all marked. ${left.length ? `Still to mark: ${left.join(", ")}.` : ""} Press S to save to a file.`);
}
/** A card's share follows from its digest, so late work moves nobody's. */
function share(q) {
  const [part, parts] = $("shares").value.split(" of ").map(Number);
  return q.cards.filter((card) => !parts || parseInt(card.work.slice(-6), 16) % parts === part - 1);
}
function choose() {
  question = questions.find((q) => q.id === $("questions").value);
  cards = share(question);
  keep("place", [$("questions").value, $("shares").value]);
  $("question").innerHTML = question.question;
  $("model").innerHTML = question.answer || "None was given.";
  document.querySelector("main").hidden = !cards.length;
  if (cards.length) return go(Math.max(0, cards.findIndex((card) => !isDone(card))));
  showState();
  say("There are no answers here. A blank one scores 0, and is not listed.");
}

function save() {
  const marker = $("marker").value.trim();
  if (!marker) {
    say("Type your name and press Enter, so that the file says whose marks it has.");
    return $("marker").focus();
  }
  const marks = entries().map(([, entry]) => entry);
  // Whatever is changed after this replaces what is in this file.
  for (const [key, entry] of entries()) {
    if (entry.time <= (stored.get("saved") ?? 0)) continue;
    const replaces = [...entry.replaces, [entry.points, entry.lines, marker, ""]];
    keep(key, { ...entry, replaces, withdraws: [...entry.withdraws, ...paragraphs(entry.comment)] });
  }
  keep("saved", Math.max(0, ...marks.map((entry) => entry.time)));
  const file = new Blob([JSON.stringify({ format, marker, source, marks })], { type: "application/json" });
  const download = `marks-${marker.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  say(`${download} is among your downloads, with all your marks so far. It goes in the results folder, for the next run of grade.`);
  showState();
}

const ACTIONS = {
  a: ["all", () => tickAll(true)], 0: ["none", () => tickAll(false)],
  "+": ["more", () => adjust(1)], "=": ["more", () => adjust(1)], "-": ["less", () => adjust(-1)],
  arrowleft: ["back", () => go(at - 1)], arrowright: ["on", () => go(at + 1)],
  backspace: ["clear", () => give(NO_MARK)], enter: ["next", next], s: ["save", save],
  m: ["confirm", () => $("confirm").hidden || give({})],
};
const SWITCHES = { n: "names", v: "typed", z: "zoom" };
/** Returns whether the key was ours. */
function press(event) {
  const key = event.key.toLowerCase(), { target } = event;
  if (key === "s" && (event.ctrlKey || event.metaKey)) {
    save();
    return true;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return false;
  if (target === $("comment") || target === $("marker")) {
    if (key !== "escape" && (key !== "enter" || event.shiftKey)) return false;
    if (target === $("marker") && key === "enter" && unsaved() && target.value.trim()) save();
    rest();
    return true;
  }
  if (target.matches("select") || (key === "enter" && target.matches("a, button, summary"))) return false;
  if (!cards.length && key !== "s") return false;
  const comment = key.length === 1 && comments()[COMMENT_KEYS.indexOf(key)];
  if (Object.hasOwn(ACTIONS, key)) ACTIONS[key][1]();
  else if (/^[1-9]$/.test(key) && key <= question.rubric.length) tick(key - 1);
  else if (key === "c") $("comment").focus();
  else if (Object.hasOwn(SWITCHES, key)) $(SWITCHES[key]).click();
  else if (comment) reuse(comment);
  else return false;
  return true;
}

function start() {
  $("questions").append(...questions.map((q) => new Option(q.id)));
  $("shares").append(new Option("all"));
  for (let parts = 2; parts <= MOST_SHARES; parts++)
    for (let part = 1; part <= parts; part++) $("shares").append(new Option(`${part} of ${parts}`));
  const [id, part] = stored.get("place") ?? [];
  if (questions.some((q) => q.id === id)) [$("questions").value, $("shares").value] = [id, part];
  $("marker").value = stored.get("marker") ?? "";
  for (const name of Object.values(SWITCHES)) $(name).checked = false;
  for (const [button, action] of Object.values(ACTIONS)) $(button).onclick = action;
  $("questions").onchange = $("shares").onchange = choose;
  $("typed").onchange = showAnswer;
  $("marker").oninput = () => keep("marker", $("marker").value);
  $("comment").oninput = () => give({ comment: $("comment").value.trim() });
  $("comment").onblur = () => { rememberComments(); showMark(); };
  // Leaving the comment redraws the buttons, so that must wait until a click on one is over.
  $("mark").onmousedown = (event) => { if (event.target.closest("button")) event.preventDefault(); };
  // After a click, the keys go on working for the answer and not for the button.
  document.onclick = ({ target, detail }) => {
    if (detail && target.closest("button, [type=checkbox]") && document.activeElement !== $("marker")) rest();
  };
  document.onkeydown = (event) => { if (press(event)) event.preventDefault(); };
  onstorage = () => { load(); (cards.length ? showMark : showState)(); };
  onbeforeunload = (event) => { if (unsaved()) event.preventDefault(); };
  choose();
}
if (questions.length) start();
else document.body.replaceChildren(element("p", { className: "card" }, "These lessons have no written questions."));

"use strict";
// The address holds all state, as #view?key=value. Text reaches the page only through append().

const PAGE = 100;
const FILTERS = ["health", "kind", "folder", "author", "branch"];
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const rows = JSON.parse(byId("rows").textContent);
const form = byId("filters");
const dialog = byId("memory");
let matches = [];
let shown = null; // The address that the view behind the dialog is for.
let lastLink = null; // The one that was followed last, until the dialog next closes.

function make(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const badge = (health) => byId(`badge-${health}`).content.cloneNode(true);
const code = (text) => make("code", {}, text);
const quiet = (...parts) => make("span", { class: "quiet" }, ...parts);
const sentence = (text) => text.split(/`([^`]+)`/).map((it, at) => (at % 2 ? code(it) : it));
const time = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 16).replace("T", " ");
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const link = (view, query) => `#${view}?${new URLSearchParams(query)}`.replace(/\?$/, "");
const lineLink = (row) => link("files", { path: row.file, line: row.line });

// Views

function address() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  const view = byId(name)?.classList.contains("view") ? name : "overview";
  return { view, query: new URLSearchParams(query) };
}

function route() {
  const { view, query } = address();
  const id = query.get("id");
  const isOverThisView = id && shown?.split("?")[0] === `#${view}`;
  query.delete("id");
  if (!isOverThisView && shown !== link(view, query)) showView(view, query);
  if (id) showMemory(id.toLowerCase());
  else dialog.close();
}

function showView(view, query) {
  const isFirst = shown === null;
  shown = link(view, query);
  dialog.close();
  for (const it of all(".view")) it.hidden = it.id !== view;
  for (const it of all(".top nav a")) it.ariaCurrent = it.hash === `#${view}` ? "page" : null;
  if (!isFirst) byId(`${view}-title`).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (view === "files") showFile(query.get("path"), Number(query.get("line")));
  if (view === "memories") {
    for (const it of form.elements) {
      if (it.type === "checkbox") it.checked = query.has(it.name);
      else it.value = query.get(it.name) ?? "";
    }
    filter();
  }
  if (history.state) returnTo(history.state);
}

// Back leads to the very place from which a link was followed.
function leaveBy(anchor) {
  lastLink = anchor;
  const place = { top: scrollY, length: byId("list").children.length };
  history.replaceState({ ...place, at: all("main a").indexOf(anchor) }, "");
}

function returnTo({ top, length, at }) {
  while (byId("list").children.length < Math.min(length, matches.length)) showMore();
  all("main a")[at]?.focus({ preventScroll: true });
  scrollTo(0, top);
}

function showFile(path, number) {
  const files = all(".file");
  const at = Math.max(0, files.findIndex((it) => it.dataset.path === path));
  files.forEach((it, index) => (it.hidden = index !== at));
  all(".paths a").forEach((it, index) => (it.ariaCurrent = index === at ? "true" : null));
  if (path) files[at]?.querySelector("h3").focus({ preventScroll: true });
  const line = files[at]?.querySelector(`[data-line="${number}"]`);
  const passage = line?.closest("details");
  if (passage) {
    passage.open = true;
    passage.querySelector("summary").focus({ preventScroll: true });
  }
  line?.scrollIntoView({ block: "center" });
}

// The list

function searchable(row) {
  const evidence = (row.checks ?? []).map((it) => it.subject);
  return (row.words ??= folded([row.id, row.text, row.file, row.scope, evidence].flat().join(" ")));
}

function filter() {
  const chosen = new FormData(form);
  const words = folded(chosen.get("q")).split(/\s+/).filter(Boolean);
  const tests = FILTERS.map((name) => [name, chosen.get(name)]).filter(([, value]) => value);
  const withLines = chosen.has("lines");
  const pool = withLines ? rows : rows.filter((row) => row.id);
  matches = pool.filter(
    (row) =>
      tests.every(([name, value]) => [row[name]].flat().includes(value)) &&
      words.every((word) => searchable(row).includes(word)),
  );
  const isNarrowed = words.length + tests.length > 0;
  const [one, many] = withLines ? ["claim", "claims"] : ["memory", "memories"];
  const total = `${pool.length.toLocaleString("en")} ${pool.length === 1 ? one : many}`;
  const number = matches.length ? matches.length.toLocaleString("en") : "None";
  byId("found").textContent = isNarrowed ? `${number} of ${total}` : total;
  byId("clear").hidden = !isNarrowed;
  byId("list").replaceChildren();
  showMore();
}

function showMore() {
  const list = byId("list");
  const added = matches.slice(list.children.length, list.children.length + PAGE).map(listed);
  list.append(...added);
  list.hidden = !matches.length;
  byId("more").hidden = list.children.length === matches.length;
  return added;
}

function listed(row) {
  const place = row.file && `${row.file}:${row.line}`;
  const facts = [row.id?.slice(0, 8), row.kind, row.author, place].filter(Boolean).join(" · ");
  const href = row.id ? link("memories", { id: row.id }) : lineLink(row);
  const text = make("span", { class: "claim", dir: "auto" }, sentence(row.text.slice(0, 600)));
  return make("li", {}, make("a", { href }, badge(row.health), text, quiet(facts)));
}

// One memory

function showMemory(id) {
  const found = rows.filter((row) => row.id?.startsWith(id));
  const title = (...text) => make("h2", { id: "memory-title", dir: "auto" }, ...text);
  const parts =
    found.length === 1
      ? [badge(found[0].health), title(sentence(found[0].text)), ...described(found[0])]
      : [title(found.length ? "Several memories have this id" : "No such memory in this report")];
  byId("memory-body").replaceChildren(...parts.filter(Boolean));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function described(row) {
  const facts = {
    Id: code(row.id),
    Kind: [row.kind, row.level, row.pinned && "pinned"].filter(Boolean).join(", "),
    Confidence: row.confidence?.toFixed(2),
    Scope: row.scope?.join(", ") ?? "the whole repository",
    Line: row.file && make("a", { href: lineLink(row) }, `${row.file}:${row.line}`),
    Author: row.author,
    Branch: row.branch?.join(", "),
    Note: row.remarks?.join("; "),
  };
  const pairs = Object.entries(facts).filter(([, value]) => value);
  const commands = (row.commands ?? [`dim show ${row.id.slice(0, 8)}`]).map(command);
  const ownLink = location.href.split("#")[0] + link("memories", { id: row.id });
  return [
    make("dl", {}, pairs.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
    make("div", { class: "actions" }, commands, copier("Copy link", { "data-text": ownLink })),
    make("h3", {}, "Evidence"),
    row.checks
      ? make("ul", { class: "checks" }, row.checks.map(check))
      : make("p", { class: "quiet" }, "It has none, so nothing can tell when it stops being true."),
    make("h3", {}, "Timeline"),
    make("ol", { class: "timeline" }, (row.events ?? []).map(happening).reverse()),
    row.earlier && quiet(`…and ${row.earlier} earlier, which `, code("dim history"), " lists."),
  ];
}

function happening([at, by, what, commit]) {
  const when = quiet(`${time(at)} · `, make("bdi", {}, by), commit && [" at ", code(commit)]);
  return make("li", {}, make("span", { dir: "auto" }, sentence(what)), when);
}

function check(it) {
  const block = (lines, each) => lines && make("pre", {}, lines.map(each));
  const result = make("span", { class: `result ${it.result.toLowerCase()}` }, it.result);
  const diff = block(it.diff, (line) => make("span", { "data-sign": line[0] }, line));
  return make(
    "li",
    { class: "check" },
    make("p", {}, result, " ", make("code", { class: "subject" }, it.subject)),
    make("p", { class: "detail" }, it.detail),
    block(it.lines, ([place, text]) => make("span", {}, make("b", {}, place), " ", text)),
    block(it.output, (line) => make("span", {}, line)),
    it.culprit && culprit(it.culprit),
    diff && make("details", { class: "more" }, make("summary", {}, "The change"), diff),
  );
}

function culprit([words, commit, subject, author, at]) {
  const who = commit && quiet(make("bdi", {}, author), `, ${time(at).slice(0, 10)}`);
  const which = commit && [" ", code(commit), " ", make("q", {}, subject), " ", who];
  return make("p", { class: "culprit" }, words, which);
}

// Copying

const copier = (text, more) => make("button", { type: "button", class: "copy", ...more }, text);
const command = (text) =>
  make("span", { class: "command" }, code(text), copier("Copy", { "aria-label": `Copy ${text}` }));

async function copy(button) {
  const source = button.previousElementSibling;
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(button.dataset.text ?? source.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is served without TLS has no clipboard.
    if (!button.dataset.text) getSelection().selectAllChildren(source);
    button.textContent = button.dataset.text ? "Copy the address bar" : "Selected";
  }
  byId("announcer").textContent = button.textContent;
  setTimeout(() => (button.textContent = label), 2000);
}

// Wiring

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").ariaPressed = isDark;
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => setTheme(darkness.matches));
byId("theme").addEventListener("click", () => setTheme(byId("theme").ariaPressed !== "true"));
byId("more").addEventListener("click", () => showMore()[0].firstChild.focus());
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  shown = link("memories", [...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", shown);
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (address().query.has("id")) {
    if (lastLink?.hash === location.hash) history.back();
    else history.replaceState(null, "", shown);
  }
  lastLink = null;
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) leaveBy(target.closest("a"));
  if (target.matches(".copy")) copy(target);
  if (target === dialog) dialog.close();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select") && !byId("memories").hidden) {
    event.preventDefault();
    form.elements.q.focus();
  }
});
addEventListener("hashchange", route);
document.documentElement.classList.add("scripted");
setTheme(darkness.matches);
route();

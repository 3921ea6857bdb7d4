// The report's index, search and choosing. Biographies arrive as finished HTML; all other text is set as text.

const BATCH = 100; // rows added to a list at a time, as the reader scrolls

const main = document.querySelector("main");
const [search, list, onlyDoubtful] = ["search", "list", "doubtful"].map((id) => document.getElementById(id));
const tabs = [...document.querySelectorAll("#tabs input")];

async function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const index = await unpack("index");
const { labels } = index;
const biographies = index.biographies.map(([id, name, years, doubts, key], number) => (
  { kind: "biography", id, name, facts: [years], doubts, key, number }));
const people = index.people.map(([id, name, facts, doubts, key, appearances, joins, namesakes]) => (
  { kind: "person", id, name, facts, doubts, key, appearances, joins, namesakes }));
const byId = (items) => new Map(items.map((item) => [item.id, item]));
const biographyOf = byId(biographies);
const personOf = byId(people);

// Small parts

const say = (key, value) => labels[key].replace("{}", () => value.toLocaleString("en"));
const address = (item, person) => `#${item.kind}/${encodeURIComponent(item.id)}${person === undefined ? "" : `/${person}`}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const note = (text) => element("p", { className: "note" }, text);
const spans = (texts) => texts.filter(Boolean).flatMap((text) => [element("span", {}, text), " "]);

/** Fill `container` with a row an item, a batch at a time, so that a list of any length shows at once. */
async function fill(container, items, row, from = 0) {
  container.append(...await Promise.all(items.slice(from, from + BATCH).map(row)));
  if (from + BATCH >= items.length) return;
  new IntersectionObserver(([last], observer) => {
    if (!last.isIntersecting) return;
    observer.disconnect();
    fill(container, items, row, from + BATCH);
  }).observe(container.lastElementChild);
}

const bundles = new Map();

/** A biography's article, and the identity of each of its people. */
async function load({ number }) {
  const bundle = Math.floor(number / index.bundleSize);
  if (!bundles.has(bundle)) bundles.set(bundle, unpack(`bundle-${bundle}`));
  const { html, ids } = (await bundles.get(bundle))[number % index.bundleSize];
  return { article: element("div", { innerHTML: html }).firstChild, ids };
}

// The index

let listed = []; // what the list holds, in order
let current = null; // the biography or person on show

/** Those whose names hold the query, in any script: whole names first, then beginnings. */
function matches(items, query) {
  const kept = items.filter((item) => item.key.includes(query) && (item.doubts || !onlyDoubtful.checked));
  const rank = ({ key }) => (`${key}\n`.includes(`\n${query}\n`) ? 0 : key.includes(`\n${query}`) ? 1 : 2);
  return query ? [0, 1, 2].flatMap((wanted) => kept.filter((item) => rank(item) === wanted)) : kept;
}

function listRow(item) {
  const seenIn = item.appearances && biographies[item.appearances[0][0]];
  const hint = item.facts[0] || (seenIn && seenIn.name !== item.name && say("seen_in", seenIn.name));
  return element("a", { href: address(item), item, ariaCurrent: item === current },
    element("span", { className: "name" }, item.name),
    element("span", { className: "note" }, hint),
    item.doubts && element("b", { className: "badge", title: labels.doubtful }, item.appearances ? "?" : `${item.doubts} ?`),
    item.appearances && element("small", { title: labels.biographies }, `${item.appearances.length}`));
}

function showList({ follow = false } = {}) {
  const query = [...search.value].map((character) => index.variants[character] ?? character)
    .join("").toLowerCase().replace(/\s/g, "");
  const found = [biographies, people].map((items) => matches(items, query));
  if (follow && !found[0].length && found[1].length) tabs[1].checked = true;
  tabs.forEach((tab, at) => { tab.parentNode.querySelector("small").textContent = found[at].length.toLocaleString("en"); });
  listed = found[tabs.findIndex((tab) => tab.checked)];
  const rows = element("div", {}, !listed.length && note(labels.no_match));
  list.replaceChildren(rows);
  list.scrollTop = 0;
  fill(rows, listed, listRow);
}

// A biography

/** Open one person or tie in the side column, and light it up in the text and the tree. */
function choose(article, details) {
  const all = (selector) => [...article.querySelectorAll(selector)];
  all(".chosen, .evidence").forEach((node) => node.classList.remove("chosen", "evidence"));
  all("details").forEach((other) => { other.open = other === details; });
  if (!details) return;
  const { person, tie, ends, span } = details.dataset;
  const chosen = (ends?.split(" ") ?? [person]).flatMap((one) => all(`.box[data-person="${one}"]`));
  if (tie) {
    const [start, end] = span.split(" ").map(Number);
    all(".text > *").filter(({ dataset }) => start <= dataset.at && dataset.at < end)
      .forEach((piece) => piece.classList.add("evidence"));
    for (const line of all(`.line[data-tie="${tie}"]`)) chosen.push(line.parentNode.appendChild(line)); // on top
  } else {
    chosen.push(...all(`.text [data-person="${person}"]`));
  }
  chosen.forEach((node) => node.classList.add("chosen"));
}

/** Bring what is chosen into view in the text, and in a tree that is wider than the window. */
function reveal(article) {
  const box = article.querySelector(".box.chosen:not(.subject)") ?? article.querySelector(".box.subject");
  if (box) {
    const trees = box.closest(".trees");
    const [inner, outer] = [box, trees].map((node) => node.getBoundingClientRect());
    trees.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  article.querySelector(".text .evidence, .text .chosen")?.scrollIntoView({ block: "nearest" });
}

async function biographyPage(biography, person) {
  const { article, ids } = await load(biography);
  const detailsOf = (kind, number) => article.querySelector(`details[data-${kind}="${Number(number)}"]`);
  for (const details of article.querySelectorAll("details[data-person]")) {
    const identity = personOf.get(ids[details.dataset.person]);
    details.append(element("a", { href: address(identity) }, say("open_person", identity.appearances.length)));
  }
  const turn = (key, step) => {
    const other = biographies[biography.number + step];
    return element("a", other ? { href: address(other), title: other.name } : {}, labels[key]);
  };
  article.querySelector("header").append(element("div", { className: "turn" }, turn("previous", -1), turn("next", 1)));
  article.addEventListener("click", (event) => {
    const summary = event.target.closest("summary");
    const target = event.target.closest(".reading [data-tie], .reading [data-person]");
    if (summary) {
      event.preventDefault();
      choose(article, summary.parentNode.open ? null : summary.parentNode);
      reveal(article);
    } else if (target) {
      const kind = target.dataset.tie ? "tie" : "person";
      const details = detailsOf(kind, target.dataset[kind]);
      choose(article, details);
      details.scrollIntoView({ block: "nearest" });
    }
  });
  if (person) choose(article, detailsOf("person", person));
  return article;
}

// A person

async function appearanceRow([number, person]) {
  const biography = biographies[number];
  const { article } = await load(biography);
  const details = article.querySelector(`details[data-person="${person}"]`);
  const ties = [...article.querySelectorAll(`details[data-ends~="${person}"] summary`)];
  return element("a", { className: "card", href: address(biography, person) },
    element("h4", {}, biography.name, details.querySelector(".badge"), article.querySelector(".source")),
    details.querySelector("blockquote"),
    ties.length && element("div", { className: "ties" }, ...ties.map((tie) => element("span", {}, ...tie.childNodes))));
}

function namesakeRow([id, reason]) {
  const other = personOf.get(id);
  const facts = [...other.facts, say("seen_in", biographies[other.appearances[0][0]].name)];
  return element("a", { className: "card", href: address(other) },
    element("h4", {}, other.name, element("b", { className: "badge" }, labels.doubtful),
      element("p", { className: "source" }, ...spans(facts))),
    note(reason));
}

async function section(heading, items, row) {
  if (!items.length) return null;
  const node = element("section", {}, element("h3", {}, heading, element("small", {}, `${items.length}`)));
  await fill(node, items, row);
  return node;
}

const page = (heading, ...sections) => element("article", { className: "bioner" }, element("header", {}, ...heading), ...sections);

async function personPage(person) {
  return page(
    [element("h2", {}, person.name), element("p", { className: "facts" }, ...spans(person.facts)),
      element("p", { className: "source" }, `ID ${person.id}`)],
    await section(labels.appears, person.appearances, appearanceRow),
    await section(labels.joined, person.joins, note),
    await section(labels.maybe_same, person.namesakes, namesakeRow));
}

async function unreadPage() {
  const rows = element("section", {});
  await fill(rows, index.errors, ([path, cause]) => element("div", { className: "card" }, element("h4", {}, path), note(cause)));
  return page([element("h2", {}, say("unread", index.errors.length))], rows);
}

// The address says what is on show, so that Back works and a page can be cited.

async function show() {
  const { hash } = location;
  const [kind, escaped = "", person] = hash.slice(1).split("/");
  const id = new URLSearchParams(`id=${escaped}`).get("id"); // unlike decodeURIComponent, it never throws
  current = kind === "person" ? personOf.get(id) ?? personOf.get(index.retired[id])
    : kind === "biography" ? biographyOf.get(id) : kind === "unread" ? null : biographies[0];
  const content = await (kind === "unread" ? unreadPage()
    : !current ? page([note(labels.no_match)])
      : kind === "person" ? personPage(current) : biographyPage(current, person));
  if (hash !== location.hash) return; // the reader has moved on
  main.replaceChildren(content);
  main.scrollTop = 0;
  content.querySelector("details[open]")?.scrollIntoView({ block: "nearest" });
  reveal(content);
  document.title = [current?.name, labels.title].filter(Boolean).join(" · ");
  for (const row of list.querySelectorAll("a")) row.ariaCurrent = row.item === current;
}

Object.assign(document.getElementById("unread"), { textContent: say("unread", index.errors.length), hidden: !index.errors.length });
search.addEventListener("input", () => showList({ follow: true }));
search.addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing && listed.length) location.hash = address(listed[0]);
});
for (const control of [...tabs, onlyDoubtful]) control.addEventListener("change", () => showList());
addEventListener("hashchange", show);
showList();
await show();

// Filters, the comparison of two texts, and reloading in place. Every page can be read without this.
"use strict";

const $ = (selector) => document.querySelector(selector);
const PAGE_SIZE = 50;
const MOST_PAIRS = 25e6; // of pieces that one comparison weighs
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Data comes as scripts, because a page opened from a file may not fetch.
const loads = new Map();
const arrivals = new Map();
window.passdownData = (name, value) => arrivals.get(name)(value);

function load(name) {
  if (!loads.has(name)) {
    loads.set(name, new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      const onerror = () => { loads.delete(name); reject(); };
      document.head.append(Object.assign(element("script"), { src: `data/${name}.js`, onerror }));
    }));
  }
  return loads.get(name);
}

// Put the address's values in a form. A menu that combines gets a copy for each further value.
function fill(form) {
  const asked = new URLSearchParams(location.search);
  for (let field of [...form.elements].filter(({ name }) => asked.has(name))) {
    for (const [number, value] of asked.getAll(field.name).entries()) {
      if (number && !field.options) break;
      if (number) field = another(field);
      if (field.options && ![...field.options].some((option) => option.value === value)) {
        field.append(Object.assign(new Option(value, value), { className: "unknown" }));
      }
      if (field.type === "checkbox") field.checked = true;
      else field.value = value;
    }
  }
}

function another(menu) {
  const copy = menu.cloneNode(true);
  copy.options[0].text = "and…";
  copy.setAttribute("aria-label", `Another ${menu.name}`);
  copy.value = "";
  menu.after(copy);
  return copy;
}

// Each filter that combines ends in one empty menu.
function offerMore(form) {
  for (const menu of form.querySelectorAll("[data-combines]")) {
    const next = menu.nextElementSibling;
    if (menu.value && next?.name !== menu.name) another(menu);
    if (!menu.value && next?.name === menu.name && !next.value) next.remove();
  }
}

// A form's state lives in the address, so that it can be shared and survives a reload.
function drive(form, show, isDrawn = false) {
  fill(form);
  offerMore(form);
  let newest = 0;
  const update = (shown) => {
    const turn = ++newest;
    const asked = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
    if (shown > PAGE_SIZE) asked.set("n", shown);
    history.replaceState(null, "", location.pathname + (String(asked) && `?${asked}`));
    return show(asked, () => turn === newest).catch(() => {
      $("#tally").textContent = "The data could not be loaded. Reload the page.";
    });
  };
  form.addEventListener("input", () => { offerMore(form); update(); });
  form.addEventListener("submit", (event) => event.preventDefault());
  $("#found")?.addEventListener("click", async ({ target }) => {
    if (target.id !== "more") return;
    const had = $("#found ul").children.length;
    await update(had + PAGE_SIZE);
    $("#found ul").children[had]?.querySelector("a").focus();
  });
  form.hidden = false;
  return isDrawn || update(Number(new URLSearchParams(location.search).get("n")));
}

// The server searches as an agent would, and draws the rows. Only one request is out at a time.
function setUpServedFilters(form) {
  let last = Promise.resolve();
  return drive(form, async (asked, isNewest) => {
    await last.catch(() => {});
    if (!isNewest()) return;
    last = fetch(`${location.pathname}?${asked}`).then((reply) => reply.text());
    const page = new DOMParser().parseFromString(await last, "text/html");
    if (!isNewest()) return;
    for (const id of ["tally", "found", "all"]) {
      const [own, fresh] = [document, page].map((each) => each.getElementById(id));
      own.replaceChildren(...fresh.childNodes);
      own.hidden = fresh.hidden;
    }
    document.dispatchEvent(new Event("change"));
  }, true);
}

const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Whether the last of a row's scope rules that matches the path includes it.
function inScope(row, path) {
  return row.scope?.findLast(([, rule]) => new RegExp(rule).test(path))?.[0] ?? false;
}

// Rows with every word; or failing that, those with the most. A word in the title counts for more.
function ranked(rows, typed) {
  const words = typed.map(fold);
  const scored = rows.map((row) => {
    row.folded ??= [row.head, row.text ?? ""].map((text) => fold(text).replaceAll("\\", "/"));
    const inHead = words.map((word, n) =>
      row.folded[0].includes(word) || (/[/.]./.test(word) && inScope(row, typed[n])));
    const held = words.filter((word, n) => inHead[n] || row.folded[1].includes(word)).length;
    return { row, inHead: inHead.filter(Boolean).length, held };
  });
  const most = scored.reduce((best, { held }) => Math.max(best, held), 1);
  const best = scored.filter(({ held }) => held === most);
  best.sort((a, b) => !!a.row.retired - !!b.row.retired || b.inHead - a.inHead);
  return { rows: best.map(({ row }) => row), partial: most < words.length };
}

function drawn(row, words) {
  const holder = element("template");
  holder.innerHTML = row.html; // drawn and escaped by the same template as the page's own rows
  const shown = fold(holder.content.textContent).replaceAll("\\", "/");
  const unseen = words.find((word) => !shown.includes(word) && row.folded[1].includes(word));
  if (unseen) {
    const start = Math.max(row.folded[1].indexOf(unseen) - 60, 0);
    const cut = row.text.slice(start, start + 220);
    holder.content.querySelector(".gist").textContent =
      (start ? "…" : "") + cut + (start + 220 < row.text.length ? "…" : "");
  }
  return holder.content;
}

// A path may be typed as `./src/a.py`, `src\a.py` or `src/a.py:12`.
const asPath = (word) =>
  word.replace(/(?<=[\w.])\\(?=\w)/g, "/").replace(/^\.\/(?=.)|(?<=\.\w+)(:\d[\d-]*|#.+)$/g, "");

function setUpFilters(form) {
  const [list, nothing, more] = $("#found").children;
  return drive(form, async (asked, isNewest) => {
    const typed = (asked.get("q") ?? "").split(/\s+/).filter(Boolean).map(asPath);
    const facets = [...asked].filter(([name]) => !["q", "all", "n"].includes(name));
    const filtered = typed.length + facets.length > 0;
    const every = filtered ? await load(form.dataset.rows) : [];
    if (!isNewest()) return;
    const withRetired = !typed.length || asked.has("all") || asked.has("state");
    const kept = every.filter((row) =>
      (withRetired || !row.retired) && facets.every(([name, value]) => row.facets.includes(`${name}=${value}`)));
    const { rows, partial } = typed.length ? ranked(kept, typed) : { rows: kept };
    const shown = rows.slice(0, asked.get("n") ?? PAGE_SIZE);
    list.replaceChildren(...shown.map((row) => drawn(row, typed.map(fold))));
    more.hidden = shown.length === rows.length;
    list.hidden = !rows.length;
    nothing.hidden = rows.length > 0;
    $("#all").hidden = filtered;
    $("#found").hidden = !filtered;
    const caveat = partial && rows.length ? ", with only some of the words" : "";
    $("#tally").textContent = filtered ? counted(rows.length, "result") + caveat : "";
  });
}

// The longest common subsequence, as [tag, piece] pairs. Short pieces, such as `the`, count for less.
function difference(old, next) {
  const tagged = (tag, pieces) => pieces.map((piece) => [tag, piece]);
  if (old.length * next.length > MOST_PAIRS) return [...tagged("del", old), ...tagged("ins", next)];
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(next.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    const weight = Math.min(old[i].length + 1, 12);
    for (let j = next.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === next[j] ? common[i + 1][j + 1] + weight : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const steps = [];
  let i = 0, j = 0;
  while (i < old.length && j < next.length) {
    if (old[i] === next[j]) steps.push(["div", old[i++], j++]);
    else if (common[i + 1][j] >= common[i][j + 1]) steps.push(["del", old[i++]]);
    else steps.push(["ins", next[j++]]);
  }
  return [...steps, ...tagged("del", old.slice(i)), ...tagged("ins", next.slice(j))];
}

const WORD = /(\p{sc=Han}|[\p{L}\p{M}\p{N}_]+(?:[.,'’–-][\p{L}\p{N}_]+)*|\S)/u;

// Mark the words that these `del` and `ins` elements do not share, however their lines are wrapped.
function markWords(lines) {
  const pieces = new Map(lines.map((line) => [line, line.textContent.split(WORD)])); // words are odd
  const [old, next] = ["del", "ins"].map((tag) =>
    lines.filter((line) => line.localName === tag).flatMap((line) => pieces.get(line).filter((_, n) => n % 2)));
  const steps = difference(old, next);
  if (!old.length || !next.length || old.length * next.length > MOST_PAIRS) return;
  const [del, ins] = ["ins", "del"].map((other) => steps.filter(([tag]) => tag !== other).values());
  for (const [line, own] of pieces) {
    const changed = own.map((_, n) => n % 2 && { del, ins }[line.localName].next().value[0] !== "div");
    line.replaceChildren();
    for (const [n, piece] of own.entries()) {
      if (!(changed[n] || (changed[n - 1] && changed[n + 1]))) line.append(piece);
      else if (line.lastChild?.localName === "mark") line.lastChild.append(piece);
      else line.append(element("mark", piece));
    }
  }
}

// A run of changed lines ends at the first unchanged one that says something.
function markChanges(diff) {
  const runs = [[]];
  for (const line of diff.children) {
    if (line.matches("del, ins")) runs.at(-1).push(line);
    else if (line.textContent.trim()) runs.push([]);
  }
  runs.forEach(markWords);
}

function setUpComparison(form) {
  return drive(form, async (asked, isNewest) => {
    const unknown = form.querySelector(".unknown:checked");
    $("#tally").className = unknown ? "banner bad" : "tally";
    if (unknown) {
      $("#diff").replaceChildren();
      $("#tally").textContent = `There is no “${unknown.value}” to compare. Choose one from the menus.`;
      return;
    }
    const steps = difference(...(await Promise.all(["from", "to"].map((name) => load(asked.get(name))))));
    if (!isNewest()) return;
    const lines = steps.map(([tag, text]) => element(tag, text));
    for (const line of lines) line.classList.toggle("heading", /^#+ /.test(line.textContent));
    $("#diff").replaceChildren(...lines);
    markChanges($("#diff"));
    const [added, removed] = ["ins", "del"].map((kind) => steps.filter(([tag]) => tag === kind).length);
    $("#tally").textContent = added + removed ? `${counted(added, "line")} added, ${removed} removed` : "They say the same.";
  });
}

// The reader's place: the scroll, and the focus by what it is on, since rows may have moved.
const focusable = () => [...document.querySelectorAll("a[href], button, input, select, [tabindex]")];
const nameOf = (each) =>
  [each.localName, each.id, each.name, each.getAttribute("href"), each.dataset.action, each.dataset.target?.split(",")[0]].join();
const alike = (name) => focusable().filter((each) => nameOf(each) === name);

function keepPlace() {
  const active = document.activeElement;
  const name = nameOf(active);
  const place = { top: scrollY, name, number: alike(name).indexOf(active), caret: active.selectionStart };
  sessionStorage.setItem(`place ${location.href}`, JSON.stringify(place));
}

function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(`place ${location.href}`));
  if (!place || performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
  const active = alike(place.name)[place.number];
  active?.focus({ preventScroll: true });
  if (typeof place.caret === "number") active?.setSelectionRange(place.caret, place.caret);
  scrollTo(0, place.top);
}

// A reload waits while the reader is typing or has selected something, and the page says so.
let lastKey = 0;
async function follow(version) {
  if (!document.hidden) {
    const now = await fetch("version").then((reply) => reply.text(), () => null);
    $("#live").textContent = now ? "Following the files" : "The server has stopped";
    $("#live").classList.toggle("stopped", !now);
    const unsent = [...document.querySelectorAll("form[action]:not([data-served]) input")]
      .some((field) => field.value !== field.defaultValue);
    const held = unsent || String(getSelection()) || $(".pick:checked, dialog[open], [aria-busy]");
    const behind = Boolean(now) && now !== version;
    if (behind && !held && Date.now() - lastKey > 2000) return location.reload();
    $("#behind").hidden = !behind;
    if (behind) $("#live").textContent = "Behind the files";
  }
  setTimeout(follow, 1500, version);
}

document.addEventListener("keydown", (event) => {
  lastKey = Date.now();
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("textarea, input:not([type=checkbox])")) {
    event.preventDefault();
    $(".top input").focus();
  }
});
addEventListener("pagehide", keepPlace);
document.querySelectorAll(".diff").forEach(markChanges);
const placed = Promise.all([
  $("[data-rows]") && setUpFilters($("[data-rows]")),
  $("[data-served]") && setUpServedFilters($("[data-served]")),
  $("#compare") && setUpComparison($("#compare")),
]).then(returnToPlace);
if ($("#live")) {
  $("#behind button").onclick = () => location.reload();
  setTimeout(follow, 1500, document.documentElement.dataset.version);
}

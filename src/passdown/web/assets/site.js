// Filters, the comparison of two texts, and reloading. Every page can be read without this.
"use strict";

const $ = (selector) => document.querySelector(selector);
const PAGE_SIZE = 50;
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

// A form's state lives in the address, so that it can be shared and survives a reload.
function drive(form, show) {
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field?.options && ![...field.options].some((option) => option.value === value)) {
      if (form.id === "compare") continue;
      field.append(new Option(value, value));
    }
    if (field) field.value = value;
  }
  let newest = 0;
  const update = () => {
    const turn = ++newest;
    const asked = [...new FormData(form)].filter(([, value]) => value.trim());
    history.replaceState(null, "", location.pathname + (asked.length ? `?${new URLSearchParams(asked)}` : ""));
    show(Object.fromEntries(asked), () => turn === newest).catch(() => {
      $("#tally").textContent = "The data could not be loaded. Reload the page.";
    });
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  update();
}

const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Rows with every word; or failing that, those with the most. A word in the title counts for more.
function ranked(rows, words) {
  const scored = rows.map((row) => {
    row.folded ??= [fold(row.head), fold(row.text)];
    const inHead = words.filter((word) => row.folded[0].includes(word)).length;
    const held = words.filter((word) => row.folded.some((text) => text.includes(word))).length;
    return { row, inHead, held };
  });
  const most = scored.reduce((best, { held }) => Math.max(best, held), 1);
  const best = scored.filter(({ held }) => held === most);
  best.sort((a, b) => a.row.retired - b.row.retired || b.inHead - a.inHead);
  return { rows: best.map(({ row }) => row), partial: most < words.length };
}

function drawn(row, words) {
  const holder = element("template");
  holder.innerHTML = row.html; // drawn and escaped by the same template as the page's own rows
  const shown = fold(holder.content.textContent);
  const unseen = words.find((word) => !shown.includes(word) && row.folded[1].includes(word));
  if (unseen) {
    const start = Math.max(row.folded[1].indexOf(unseen) - 60, 0);
    const cut = row.text.slice(start, start + 220);
    holder.content.querySelector(".gist").textContent =
      (start ? "…" : "") + cut + (start + 220 < row.text.length ? "…" : "");
  }
  return holder.content;
}

function setUpFilters(form) {
  const [list, nothing, more] = $("#found").children;
  drive(form, async ({ q = "", ...facets }, isNewest) => {
    const words = fold(q).split(/\s+/).filter(Boolean);
    const filtered = words.length + Object.keys(facets).length > 0;
    const every = filtered ? await load(form.dataset.rows) : [];
    if (!isNewest()) return;
    const kept = every.filter((row) =>
      Object.entries(facets).every(([name, value]) => row.facets[name].includes(value)));
    const { rows, partial } = words.length ? ranked(kept, words) : { rows: kept };
    const extend = () => {
      const start = list.children.length;
      list.append(...rows.slice(start, start + PAGE_SIZE).map((row) => drawn(row, words)));
      more.hidden = list.children.length === rows.length;
      return list.children[start];
    };
    list.replaceChildren();
    extend();
    more.firstChild.onclick = () => extend().querySelector("a").focus();
    list.hidden = !rows.length;
    nothing.hidden = rows.length > 0;
    $("#all").hidden = filtered;
    $("#found").hidden = !filtered;
    const caveat = partial && rows.length ? ", with only some of the words" : "";
    $("#tally").textContent = filtered ? counted(rows.length, "result") + caveat : "";
  });
}

// The longest common subsequence, as [tag, piece] pairs.
function difference(old, next) {
  const tagged = (tag, pieces) => pieces.map((piece) => [tag, piece]);
  if (old.length * next.length > 25e6) return [...tagged("del", old), ...tagged("ins", next)];
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(next.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = next.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === next[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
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

// Where a line was reworded and not replaced, point out the words.
function markWords(removed, added) {
  const steps = difference(...[removed, added].map((line) => line.textContent.match(/\s*\S+/g) ?? []));
  if (steps.filter(([tag]) => tag === "div").length * 3 < steps.length) return;
  for (const line of [removed, added]) {
    const own = steps.filter(([tag]) => tag === "div" || tag === line.localName);
    line.replaceChildren(...own.map(([tag, word]) => (tag === "div" ? word : element("mark", word))));
  }
}

function setUpComparison(form) {
  drive(form, async ({ from, to }, isNewest) => {
    const steps = difference(...(await Promise.all([load(from), load(to)])));
    if (!isNewest()) return;
    const lines = steps.map(([tag, text]) => element(tag, text));
    lines.forEach((line, n) => {
      line.classList.toggle("heading", /^#+ /.test(line.textContent));
      if (line.localName === "del" && lines[n + 1]?.localName === "ins") markWords(line, lines[n + 1]);
    });
    $("#diff").replaceChildren(...lines);
    const [added, removed] = ["ins", "del"].map((kind) => steps.filter(([tag]) => tag === kind).length);
    $("#tally").textContent = added + removed ? `${counted(added, "line")} added, ${removed} removed` : "They say the same.";
  });
}

// A reload waits while the reader is typing or has selected text.
let lastKey = 0;
async function follow(version) {
  if (!document.hidden) {
    const now = await fetch("version").then((reply) => reply.text(), () => null);
    $("#live").textContent = now ? "Following the files" : "The server has stopped";
    $("#live").classList.toggle("stopped", !now);
    const unsent = [...document.querySelectorAll("form[action] [name=q]:focus")].some((q) => q.value !== q.defaultValue);
    const busy = unsent || Date.now() - lastKey < 2000 || String(getSelection());
    if (now && now !== version && !busy) return location.reload();
  }
  setTimeout(follow, 1500, version);
}

document.addEventListener("keydown", (event) => {
  lastKey = Date.now();
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input")) {
    event.preventDefault();
    $(".top input").focus();
  }
});
if ($("[data-rows]")) setUpFilters($("[data-rows]"));
if ($("#compare")) setUpComparison($("#compare"));
if ($("#live")) setTimeout(follow, 1500, document.documentElement.dataset.version);

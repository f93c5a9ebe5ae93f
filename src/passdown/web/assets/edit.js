// `view --edit`: send a person's actions, and offer to undo them. It builds on site.js.
"use strict";

// The secret comes in the address that the command printed. This origin's storage keeps it.
function takeSecret() {
  if (!location.hash.startsWith("#key=")) return;
  localStorage.setItem("secret", location.hash.slice("#key=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

const ticked = (message) => message.split("`").map((text, n) => (n % 2 ? element("code", text) : text));
const OUTCOME = `outcome ${new URL(".", document.baseURI)}`; // another launch cannot undo this one's

function report(outcome) {
  const bar = $("#outcome");
  bar.hidden = false;
  bar.classList.toggle("failed", !outcome.ok);
  bar.firstChild.replaceChildren(...ticked(outcome.message));
  $("[data-undo]").hidden = !outcome.undo;
  // An undo may remove the record whose page the action led to.
  const isThere = location.pathname === outcome.to;
  $("[data-undo]").onclick = () => send({ undo: outcome.undo }, () => isThere && outcome.from);
}

// Where anything was written, load the page that `next` names, or this one. Else show why not.
async function send(request, next, refuse = report) {
  if (document.body.hasAttribute("aria-busy")) return;
  document.body.setAttribute("aria-busy", "true");
  const headers = { "X-Passdown-Secret": localStorage.getItem("secret") ?? "" };
  const outcome = await fetch("act", { method: "POST", headers, body: JSON.stringify(request), referrerPolicy: "same-origin" })
    .then((reply) => reply.json())
    .catch(() => ({ ok: false, message: "The server did not answer. `passdown log` shows whether anything was written." }));
  if (!outcome.ok && !outcome.undo) {
    document.body.removeAttribute("aria-busy");
    return refuse(outcome);
  }
  const [from, to] = [location.pathname, outcome.url && new URL(outcome.url, document.baseURI).pathname];
  sessionStorage.setItem(OUTCOME, JSON.stringify({ ...outcome, from, to, row: lastRow, isNew: true }));
  const page = next(to) || from;
  if (page === from) location.reload();
  else location.assign(page);
}

// Open an action's form with these values. A refusal leaves it open, so that no typing is lost.
function ask(dialog, values, submit) {
  const fields = [...dialog.querySelectorAll("[name]")];
  const read = () => Object.fromEntries(fields.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]));
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = values[field.name] === true;
    else field.value = [values[field.name] ?? []].flat().join("\n");
  }
  const [was, alert] = [read(), dialog.querySelector("[role=alert]")];
  alert.hidden = true;
  dialog.firstElementChild.onsubmit = (event) => {
    if (event.submitter.formMethod === "dialog") return;
    event.preventDefault();
    submit(read(), was, ({ message }) => {
      alert.hidden = false;
      alert.replaceChildren(...ticked(message));
      alert.scrollIntoView({ block: "nearest" });
    });
  };
  dialog.showModal();
}

const boxes = () => [...document.querySelectorAll(".pick")];
const picked = () => boxes().filter((box) => box.checked);

// The dock is at the end of the page, so leaving it leads back to the row that the person was at.
let lastRow = -1;
document.addEventListener("focusin", ({ target }) => {
  const box = target.closest(".case, .row")?.querySelector(".pick");
  if (box) lastRow = boxes().indexOf(box);
});
const leaveDock = () => (boxes().slice(0, lastRow + 1).at(-1) ?? $("main")).focus({ preventScroll: true });

function act(button) {
  const { action, target } = button.dataset;
  const targets = (target ? [button] : picked()).map((each) => JSON.parse(each.dataset.target));
  const next = (to) => button.closest(".head") && to; // a page's own buttons lead to the result
  const submit = (now, was, refuse) => send({ action, targets, now, was }, next, refuse);
  const dialog = $(`#form-${action}`);
  if (dialog) ask(dialog, JSON.parse(button.parentElement.dataset.values ?? "{}"), submit);
  else submit({}, {});
}

// Offer only what can be done to everything that is selected.
function showPicked() {
  const offers = picked().map((box) => box.dataset.offers.split(" "));
  const buttons = [...document.querySelectorAll("#picked [data-action]")];
  for (const button of buttons) button.hidden = !offers.every((names) => names.includes(button.dataset.action));
  $("#picked").hidden = !offers.length;
  $("#picked span").textContent = `${offers.length} selected${buttons.every(({ hidden }) => hidden) ? ", with no action in common" : ""}`;
}

function pickAll(like) {
  for (const box of boxes()) box.checked = box.dataset.offers === like && box.offsetParent !== null;
  showPicked();
}

takeSecret();
addEventListener("hashchange", takeSecret);
document.addEventListener("change", showPicked);
document.addEventListener("click", ({ target }) => target.dataset?.action && act(target));
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".pick:checked")) {
    event.preventDefault();
    $("#picked button:not([hidden])").focus();
  }
  if (event.key === "Escape" && event.target.closest(".dock")) leaveDock();
});
$("#picked [data-all]").onclick = () => pickAll(picked()[0].dataset.offers);
$("#picked [data-close]").onclick = () => { pickAll(null); leaveDock(); };
$("#outcome [data-close]").onclick = () => {
  $("#outcome").hidden = true;
  sessionStorage.removeItem(OUTCOME);
  leaveDock();
};

// The last outcome stays on every page, until it is closed or another follows.
placed.then(() => {
  const last = JSON.parse(sessionStorage.getItem(OUTCOME));
  if (!last) return;
  report(last);
  if (last.isNew && document.activeElement === document.body) $("#outcome").focus({ preventScroll: true });
  if (lastRow < 0 && last.from === location.pathname) lastRow = last.row;
  sessionStorage.setItem(OUTCOME, JSON.stringify({ ...last, isNew: false }));
});

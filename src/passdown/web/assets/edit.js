// `view --edit`: send a person's actions, and offer to undo them. It builds on site.js.
"use strict";

// The secret comes in the address that the command printed. This origin's storage keeps it.
function takeSecret() {
  if (!location.hash.startsWith("#key=")) return;
  localStorage.setItem("secret", location.hash.slice("#key=".length));
  history.replaceState(null, "", location.pathname + location.search);
}

function report(outcome) {
  const bar = $("#outcome");
  bar.hidden = false;
  bar.classList.toggle("failed", !outcome.ok);
  bar.firstChild.replaceChildren(...outcome.message.split("`").map((text, n) => (n % 2 ? element("code", text) : text)));
  $("[data-undo]").hidden = !outcome.undo;
  $("[data-undo]").onclick = () => send({ undo: outcome.undo });
}

async function send(request) {
  if (document.body.hasAttribute("aria-busy")) return;
  document.body.setAttribute("aria-busy", "true");
  const headers = { "X-Passdown-Secret": localStorage.getItem("secret") ?? "" };
  const outcome = await fetch("act", { method: "POST", headers, body: JSON.stringify(request), referrerPolicy: "same-origin" })
    .then((reply) => reply.json())
    .catch(() => ({ ok: false, message: "The server did not answer. `passdown log` shows whether anything was written." }));
  if (outcome.ok || outcome.undo) {
    sessionStorage.setItem("outcome", JSON.stringify({ ...outcome, page: location.pathname, row: lastRow }));
    return location.reload();
  }
  document.body.removeAttribute("aria-busy");
  report(outcome);
}

function ask(button) {
  const dialog = $("#why");
  $("#why-label").textContent = button.dataset.asks;
  $("#why .primary").textContent = button.textContent;
  $("#reason").value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? $("#reason").value : null);
  });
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

async function act(button) {
  const targets = (button.dataset.target ? [button] : picked()).map((each) => JSON.parse(each.dataset.target));
  const reason = button.dataset.asks ? await ask(button) : "";
  if (reason !== null) await send({ action: button.dataset.action, targets, reason });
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
  sessionStorage.removeItem("outcome");
  leaveDock();
};

// The last outcome stays through reloads, until it is closed or the reader moves on.
placed.then(() => {
  const last = JSON.parse(sessionStorage.getItem("outcome"));
  if (last?.page !== location.pathname) return sessionStorage.removeItem("outcome");
  report(last);
  if (document.activeElement === document.body) $("#outcome").focus({ preventScroll: true });
  if (lastRow < 0) lastRow = last.row;
});

// The Storyteller's page: it sends commands, and shows the table that comes back.

import { ask, everyPulse, showFreshLines, swap, tell, unsentIn, withFields } from "./common.js";

const table = document.getElementById("table");
const dialog = document.getElementById("dialog");
const address = table.dataset.address;
const THOUGHT = { ms: 6000, longest: 600000 };
const THINKING = "The AI is thinking. The first time that master plays a rule set, it compiles for up to half a minute.";
const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const shown = () => table.firstElementChild.dataset;
let isBusy = false;
// A dialog speaks of the moment at which it was opened.
let dialogMark = null;
let dialogPath = null;

function pauses() {
  const chosen = sessionStorage.getItem(`pause ${address}`);
  return chosen === null ? !("people" in shown()) : chosen === "true";
}

function settle(takesFocus) {
  showFreshLines();
  const pause = document.getElementById("pause");
  if (pause) pause.checked = pauses();
  if (takesFocus && !dialog.open) {
    const typed = matchMedia("(pointer: fine)").matches && document.getElementById("number");
    const first = typed || table.querySelector("[data-focus]") || table.querySelector("#ask button");
    first?.focus({ preventScroll: true });
    if (typed) typed.select();
  }
}

function goOnIfFree() {
  if ("waiting" in shown() && !("undone" in shown()) && !pauses() && !dialog.open && !document.hidden) {
    send({ do: "next", automatic: true });
  }
}

function show(html, takesFocus) {
  const odds = document.getElementById("odds")?.querySelector(".bars")?.parentElement.innerHTML;
  swap(table, html);
  // The last odds stay, dimmed, until the new ones are ready.
  const waiting = document.querySelector("aside #odds .waiting");
  if (odds && waiting) {
    waiting.parentElement.classList.add("stale");
    waiting.parentElement.innerHTML = odds;
  }
  settle(takesFocus);
  const lines = [...table.querySelectorAll(".fresh > summary, p.fresh, #asked")].map((line) => line.firstChild?.textContent);
  document.getElementById("spoken").textContent = lines.join(" ");
}

// A dialog stays open for as long as it holds something that has been typed and not sent.
async function send(command, form) {
  if (isBusy) return;
  isBusy = true;
  table.setAttribute("aria-busy", "true");
  let hasMoved = false;
  let isSlow = false;
  const waiting = setTimeout(() => {
    isSlow = true;
    tell(THINKING);
  }, THOUGHT.ms);
  try {
    const revision = Number(dialog.open ? dialogMark : shown().mark);
    const html = await ask(`${address}/do`, { revision, command }, THOUGHT.longest);
    if (!command.automatic || isSlow) tell("");
    if (!command.automatic && unsentIn(dialog, form).isEmpty) dialog.close();
    show(html, true);
    if (!command.automatic && dialog.open) await open(dialogPath, { sent: form });
    if (!command.automatic && document.getElementById("asked").getBoundingClientRect().top < 0) scrollTo(0, 0);
    hasMoved = true;
  } catch (error) {
    if (error.status === 409) {
      if (unsentIn(dialog).isEmpty) dialog.close();
      await ask(`${address}/table`).then((html) => show(html, true), () => {});
      if (dialog.open) await open(dialogPath);
    }
    if (!(command.automatic && error.status === 409)) tell(error.message);
  }
  clearTimeout(waiting);
  isBusy = false;
  table.removeAttribute("aria-busy");
  if (hasMoved) goOnIfFree();
}

async function open(path, { body, focusId, sent } = {}) {
  try {
    const mark = shown().mark;
    const html = await ask(`${address}/${path}`, body);
    const unsent = dialog.open && unsentIn(dialog, sent);
    tell("");
    document.body.prepend(document.getElementById("notice"));
    if (!dialog.open) dialog.replaceChildren();
    swap(dialog, html);
    dialogMark = mark;
    if (!body) dialogPath = path;
    if (unsent) unsent.restore();
    else dialog.showModal();
    if (focusId) document.getElementById(focusId)?.focus();
  } catch (error) {
    tell(error.message);
  }
}

document.addEventListener("click", (click) => {
  const button = click.target.closest("button");
  if (button?.dataset.command) send(JSON.parse(button.dataset.command));
  else if (button?.dataset.open) open(button.dataset.open, { body: JSON.parse(button.dataset.body ?? null), focusId: button.dataset.at });
  else if (button && "close" in button.dataset) dialog.close();
});

document.addEventListener("submit", (submit) => {
  const form = submit.target;
  submit.preventDefault();
  send(withFields(JSON.parse(form.dataset.command), form), form);
});

document.addEventListener("input", ({ target }) => (target.dataset.typed = ""));

document.addEventListener("change", ({ target }) => {
  if (target.id !== "pause") return;
  sessionStorage.setItem(`pause ${address}`, target.checked);
  goOnIfFree();
});

document.addEventListener("keydown", (key) => {
  if (key.repeat && key.key === "Enter") key.preventDefault();
  if (dialog.open) return;
  const letter = key.key.toLowerCase();
  // The number field takes the focus by itself, so only once it is typed in are these keys its own.
  if ((key.ctrlKey || key.metaKey) && "zy".includes(letter) && !key.target.matches("[type=number][data-typed]")) {
    key.preventDefault();
    document.getElementById(letter === "z" && !key.shiftKey ? "undo" : "redo").click();
  }
  const options = [...table.querySelectorAll(".options button, .numbers button")];
  if (ARROWS[key.key] && options.includes(key.target)) {
    key.preventDefault();
    options.at((options.indexOf(key.target) + ARROWS[key.key]) % options.length).focus();
  }
});

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (dialog.querySelector("#notice")) tell("");
  goOnIfFree();
});

everyPulse(async () => {
  if (isBusy) return;
  const mark = shown().mark;
  const pulse = JSON.parse(await ask(`${address}/pulse`));
  if (isBusy || mark !== shown().mark) return;
  const odds = document.getElementById("odds");
  document.getElementById("game-plan").innerHTML = pulse.game_plan;
  if (pulse.mark !== mark) {
    const html = await ask(`${address}/table`);
    if (!isBusy && mark === shown().mark) show(html, document.activeElement.closest("#ask") !== null);
  } else if (odds && !(odds.classList.contains("stale") && pulse.odds.includes('small waiting"'))) {
    odds.classList.remove("stale");
    odds.innerHTML = pulse.odds;
  }
});

settle(true);
goOnIfFree();

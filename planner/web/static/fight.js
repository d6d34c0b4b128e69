// The Storyteller's page, or a player's: it sends commands, and shows the table that comes back.

import { QUICK_PULSE_MS, ask, everyPulse, showFreshLines, swap, tell, telling, unsentIn, withFields } from "./common.js";
import { onPoint, showMap } from "./map.js";
import { morph } from "./morph.js";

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

// Changes to a form wait for each other, so that none is dropped.
let queue = Promise.resolve();
let waitingToSend = 0;

function settle(takesFocus) {
  showFreshLines();
  showMap();
  if (takesFocus && !dialog.open) {
    const typed = matchMedia("(pointer: fine)").matches && document.getElementById("number");
    const first = typed || table.querySelector("[data-focus]") || table.querySelector("#ask .option") || table.querySelector("#ask button");
    first?.focus({ preventScroll: true });
    if (typed) typed.select();
  }
}

function goOnIfFree() {
  if ("waiting" in shown() && !("undone" in shown()) && !("pauses" in shown()) && !dialog.open && !waitingToSend) {
    send({ do: "next", automatic: true });
  }
}

// Unless it takes the focus, it leaves alone whatever is open or half typed.
function show(html, takesFocus) {
  const odds = document.getElementById("odds")?.querySelector(".bars")?.parentElement.innerHTML;
  if (takesFocus) swap(table, html);
  else morph(table, Object.assign(document.createElement("div"), { innerHTML: html }), () => false);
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
    const html = await ask(`${address}/do`, { revision, command, fight: shown().seating }, THOUGHT.longest);
    const staysOnTheForm = ["draft", "point"].includes(command.do) && html.includes('id="parts"');
    if (!command.automatic || isSlow) tell("");
    if (!command.automatic && unsentIn(dialog, form).isEmpty) dialog.close();
    show(html, !staysOnTheForm && !document.activeElement.closest("#map"));
    if (!command.automatic && dialog.open) await open(dialogPath, { sent: form });
    if (!command.automatic && !staysOnTheForm && document.getElementById("asked").getBoundingClientRect().top < 0) scrollTo(0, 0);
    hasMoved = true;
  } catch (error) {
    if (error.status === 409) {
      if (unsentIn(dialog).isEmpty) dialog.close();
      await ask(`${address}/table`).then((html) => show(html, true), () => {});
      if (dialog.open) await open(dialogPath);
    }
    for (const field of table.querySelectorAll("[data-draft]")) field.value = field.dataset.value;
    if (!(command.automatic && error.status === 409)) tell(error.message);
  }
  clearTimeout(waiting);
  isBusy = false;
  table.removeAttribute("aria-busy");
  if (hasMoved) goOnIfFree();
}

function sendInTurn(command) {
  waitingToSend += 1;
  queue = queue.then(async () => {
    while (isBusy) await new Promise((wake) => setTimeout(wake, 20));
    waitingToSend -= 1;
    await send(command);
  });
}

async function refresh() {
  const { mark, seating } = shown();
  const html = await ask(`${address}/table`);
  if (isBusy || mark !== shown().mark || seating !== shown().seating) return;
  const asked = document.getElementById("asked")?.textContent;
  const hadFocus = document.activeElement.closest("#ask") !== null;
  show(html, false);
  if (hadFocus && asked !== document.getElementById("asked")?.textContent) settle(true);
  if (table.dataset.leads) goOnIfFree();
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
  if (button?.dataset.verdict) telling(() => ask(`${address}/claim`, JSON.parse(button.dataset.verdict)).then(refresh))();
  else if (button?.closest("#parts") && button.dataset.command) sendInTurn(JSON.parse(button.dataset.command));
  else if (button?.dataset.command) send(JSON.parse(button.dataset.command));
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
  if (target.id === "pause") sendInTurn({ do: "arrange", pauses: target.checked });
  else if (target.dataset.draft) sendInTurn({ ...JSON.parse(target.dataset.draft), value: Number(target.value) });
});

onPoint((pointed) => sendInTurn({ do: "point", ...pointed }));

document.addEventListener("keydown", (key) => {
  if (key.repeat && key.key === "Enter") key.preventDefault();
  if (dialog.open) return;
  const letter = key.key.toLowerCase();
  // The number field takes the focus by itself, so only once it is typed in are these keys its own.
  if ((key.ctrlKey || key.metaKey) && "zy".includes(letter) && !key.target.matches("[type=number][data-typed]")) {
    key.preventDefault();
    document.getElementById(letter === "z" && !key.shiftKey ? "undo" : "redo")?.click();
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
  if ("game_plan" in pulse) document.getElementById("game-plan").innerHTML = pulse.game_plan;
  if (pulse.mark !== mark || pulse.seating !== shown().seating) {
    await refresh();
  } else if (odds && !(odds.classList.contains("stale") && pulse.odds.includes('small waiting"'))) {
    odds.classList.remove("stale");
    odds.innerHTML = pulse.odds;
  }
}, QUICK_PULSE_MS);

settle(true);
goOnIfFree();

// Editing a file of the library. Every change is sent as it is made, and the server saves it and draws the form again.

import { ask, base, everyPulse, tell, telling } from "./common.js";
import { filesIn } from "./files.js";
import { onDrag } from "./map.js";
import { morph } from "./morph.js";

const PAUSE_MS = 500;
const holder = document.getElementById("editor");
let revision = holder.dataset.revision;
let waiting = [];
let typing = null;
let pause = 0;
let queue = Promise.resolve();
let queued = 0;
let isRemoving = false;
let undrawn = null;
let verdicts = 0;

const isBusy = () => queued > 0 || waiting.length > 0;

async function judge() {
  if (!document.getElementById("verdict")) return;
  const asked = ++verdicts;
  const html = await ask(`/edit/verdict${location.search}`);
  if (asked === verdicts) document.getElementById("verdict").innerHTML = html;
}

function take(answer, keepsTyping) {
  if ("fight" in answer) return location.assign(`${base}/fights/${encodeURIComponent(answer.fight)}`);
  if ("go" in answer) return location.assign(answer.go ? `${base}/edit?${answer.go}` : `${base}/`);
  revision = answer.revision;
  history.replaceState(null, "", `?${answer.address}`);
  for (const tab of document.querySelectorAll(".tabs a")) tab.search = answer.address.replace(/&member=.*/, "");
  document.title = `${answer.title} · Antagonist`;
  if (answer.said) tell(answer.said);
  undrawn = { html: answer.html, keepsTyping: keepsTyping && (undrawn?.keepsTyping ?? true) };
}

// While a later change is on its way, its answer will have this one too.
function draw() {
  if (!undrawn || isBusy()) return;
  const [fresh, { html, keepsTyping }] = [document.createElement("div"), undrawn];
  undrawn = null;
  fresh.innerHTML = html;
  morph(holder, fresh, (field) => keepsTyping && field === typing && field === document.activeElement);
  telling(judge)();
}

const reload = async () => take(JSON.parse(await ask(`/edit/form${location.search}`)), false);

// Requests go one at a time, each with the revision that the last one left. `bodyOf` gives nothing to send nothing.
function send(path, bodyOf) {
  queued += 1;
  holder.setAttribute("aria-busy", "true");
  const sent = queue.then(async () => {
    const body = await bodyOf();
    try {
      if (body) take(JSON.parse(await ask(`/edit${path}${location.search}`, { ...body, revision })), path === "");
    } catch (error) {
      // What the server never got is sent again with the next change, or the next pulse.
      if (error.status === 0 && body.edits) waiting.unshift(...body.edits);
      if (error.status === 409) waiting = [];
      if (error.status && (body.edits || error.status === 409)) await reload();
      throw error;
    }
  }).finally(() => {
    queued -= 1;
    draw();
    isRemoving &&= isBusy();
    holder.toggleAttribute("aria-busy", isBusy());
  });
  queue = sent.catch(() => {});
  return sent;
}

function flush() {
  clearTimeout(pause);
  return waiting.length ? send("", () => (waiting.length ? { edits: waiting.splice(0) } : null)) : queue;
}

function note(edit) {
  // Until a removal has been drawn, a place in the form may be another member's.
  if (isRemoving) return;
  isRemoving = edit.do === "remove";
  const isSameField = (other) => other.do === "set" && JSON.stringify(other.path) === JSON.stringify(edit.path);
  if (edit.do === "set" && waiting.length && isSameField(waiting.at(-1))) waiting.pop();
  waiting.push(edit);
  holder.setAttribute("aria-busy", "true");
}

function editOf(field) {
  if (field.dataset.path) return { do: "set", path: JSON.parse(field.dataset.path), text: field.value };
  return { text: field.value, ...JSON.parse(field.dataset.edit) };
}

function set(field, value) {
  field.value = value;
  typing = null;
  note(editOf(field));
  return flush();
}

function onInput({ target }) {
  if (target.form || target.files) return;
  if (target.dataset.tick) {
    const field = document.getElementById(target.dataset.tick);
    const others = [...target.closest("fieldset").querySelectorAll(":checked")].map((each) => each.value);
    return set(field, others.join(", "));
  }
  typing = target.matches("input:not([type=checkbox]), textarea") ? target : null;
  note(editOf(target));
  clearTimeout(pause);
  pause = setTimeout(telling(async () => flush()), typing ? PAUSE_MS : 0);
}

async function bring(source) {
  tell("");
  const files = await filesIn(source);
  flush();
  if (files.length) await send("/import", () => ({ files, path: JSON.parse(source.dataset.imports) }));
  source.reset?.();
}

async function onClick(click) {
  const { target } = click;
  const [link, button] = [target.closest("a[href]"), target.closest("button[type=button]")];
  if (target.dataset.dot) {
    // Tapping the last full dot empties it.
    const field = document.getElementById(target.parentElement.dataset.dots);
    const dots = Number(target.dataset.dot) - (field.value === target.dataset.dot);
    [...target.parentElement.children].forEach((dot, place) => dot.classList.toggle("full", place < dots));
    await set(field, dots || "");
  } else if (link?.id === "first-problem") {
    click.preventDefault();
    holder.querySelector(".later .problem")?.closest(".field, .trait, .gear, .stray, .card").querySelector("input:not([type=hidden]), select, textarea, button")?.focus();
  } else if (link && isBusy()) {
    click.preventDefault();
    await flush();
    link.click();
  } else if (button?.dataset.edit) {
    tell("");
    note(JSON.parse(button.dataset.edit));
    await flush();
  } else if (button?.dataset.step || button?.dataset.save || button?.id === "start") {
    if (button.ariaDisabled === "true" && !isBusy()) return;
    tell("");
    flush();
    const { step: way, save } = button.dataset;
    await (way ? send("/step", () => ({ way })) : save ? send("/save", () => ({ path: JSON.parse(save) })) : send("/start", () => ({})));
  }
}

async function onSubmit(submit) {
  submit.preventDefault();
  const form = submit.target;
  if (form.dataset.imports) return bring(form);
  tell("");
  note({ ...JSON.parse(form.dataset.edit), text: form.elements.text.value, count: Number(form.elements.count?.value ?? 1) });
  if (form.elements.text.type === "text") form.reset();
  await flush();
}

async function onKey(key) {
  const by = { ArrowUp: 1, ArrowDown: -1 }[key.key];
  if (!by || !("steps" in key.target.dataset)) return;
  key.preventDefault();
  await set(key.target, Math.max((Number(key.target.value) || 0) + by, 0) || "");
}

// A closing tab cannot wait for an answer.
function onLeaving() {
  if (!waiting.length) return;
  const body = JSON.stringify({ edits: waiting.splice(0), revision });
  fetch(`${base}/edit${location.search}`, { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: true });
}

async function catchUp() {
  if (document.hidden) return flush();
  if (isBusy()) return;
  const answer = JSON.parse(await ask(`/edit/form${location.search}`));
  if (answer.revision === revision || isBusy()) return;
  take(answer, false);
  draw();
}

onDrag(telling(async ({ token, x, y }) => {
  note({ do: "set", path: JSON.parse(token.dataset.position), text: `${x}, ${y}` });
  await flush();
}));
document.addEventListener("input", telling(async (input) => onInput(input)));
document.addEventListener("change", telling(async ({ target }) => (target.files ? bring(target) : flush())));
document.addEventListener("click", telling(onClick));
document.addEventListener("submit", telling(onSubmit));
document.addEventListener("keydown", telling(onKey));
document.addEventListener("visibilitychange", telling(catchUp));
addEventListener("pagehide", onLeaving);
addEventListener("pageshow", telling(catchUp));
addEventListener("beforeunload", (leaving) => queued && waiting.length && leaving.preventDefault());
everyPulse(async () => (waiting.length && !queued ? flush() : document.querySelector("#verdict [data-waiting]") && judge()));
telling(judge)();
// Anything typed before now would have been lost.
holder.hidden = false;

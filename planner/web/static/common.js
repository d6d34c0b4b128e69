// What every page does: ask the server, say what went wrong, and swap in what it rendered.

export const base = document.body.dataset.base;
const notice = document.getElementById("notice");
const OFFLINE = "The table cannot be reached. Every step so far is saved. Is Antagonist still running?";
const PULSE_MS = 1200;
const PATIENCE_MS = 30000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function ask(path, body, patience = PATIENCE_MS) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, text;
  try {
    response = await fetch(base + path, { ...sent, signal: AbortSignal.timeout(patience) });
    text = await response.text();
  } catch {
    throw new Refusal(OFFLINE, 0);
  }
  if (notice.firstChild.textContent === OFFLINE) tell("");
  if (!response.ok) throw new Refusal(text, response.status);
  return text;
}

export function tell(message) {
  // An open dialog covers the rest of the page.
  (document.querySelector("dialog[open]") ?? document.body).prepend(notice);
  notice.firstChild.textContent = message;
  notice.hidden = !message;
}

export const telling = (work) => (event) => work(event).catch((error) => tell(error.message));

notice.lastChild.addEventListener("click", () => tell(""));

export function swap(holder, html) {
  const folds = [...holder.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  const focused = document.activeElement?.id;
  holder.innerHTML = html;
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function showFreshLines() {
  const feed = document.getElementById("feed");
  if (!feed) return;
  const more = document.getElementById("unread");
  feed.scrollTop = feed.querySelector(".fresh")?.offsetTop - 4 || feed.scrollHeight;
  feed.onscroll = () => (more.hidden = feed.scrollHeight - feed.scrollTop - feed.clientHeight < 16);
  more.onclick = () => feed.scrollBy(0, 0.8 * feed.clientHeight);
  feed.onscroll();
}

export function valueOf(field) {
  if (field.type === "checkbox") return "asNumber" in field.dataset ? Number(field.checked) : field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  return field.value;
}

function hasChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue;
}

// A field named "wounds.lethal" sets into.wounds.lethal.
export function withFields(into, form) {
  for (const field of form.elements) {
    if (!field.name || ("changesOnly" in form.dataset && !hasChanged(field))) continue;
    const [key, ...rest] = field.name.split(".");
    if (rest.length) (into[key] ??= Object.create(null))[rest.join(".")] = valueOf(field);
    else into[key] = valueOf(field);
  }
  return into;
}

// Also at once when a phone wakes or a tab comes back.
export function everyPulse(check) {
  let isChecking = false;
  const once = async () => {
    if (document.hidden || isChecking) return;
    isChecking = true;
    await check().catch((error) => tell(error.message));
    isChecking = false;
  };
  setInterval(once, PULSE_MS);
  document.addEventListener("visibilitychange", once);
  addEventListener("pageshow", once);
}

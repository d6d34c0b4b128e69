// What every page does: ask the server, say what went wrong, and swap in what it rendered.

export const base = document.body.dataset.base;
const notice = document.getElementById("notice");
const OFFLINE = "The table cannot be reached. Every step so far is saved. Is Antagonist still running?";
const PULSE_MS = 1200;
export const QUICK_PULSE_MS = 350;
const PATIENCE_MS = 30000;
const DOUBLE_TAP = { ms: 400, px: 24, mousePx: 5 };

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

// Whatever the first tap brings up can be under the finger before the second tap of a double tap lands.
let firstTap = { timeStamp: -Infinity };
let isSecondTap = false;

addEventListener("pointerdown", (tap) => {
  const reach = tap.pointerType === "mouse" ? DOUBLE_TAP.mousePx : DOUBLE_TAP.px;
  const isNear = Math.hypot(tap.clientX - firstTap.clientX, tap.clientY - firstTap.clientY) < reach;
  isSecondTap = isNear && tap.timeStamp - firstTap.timeStamp < DOUBLE_TAP.ms;
  if (!isSecondTap) firstTap = tap.target.closest("button, a, [role=button]") ? tap : { timeStamp: -Infinity };
}, true);

addEventListener("input", () => (firstTap = { timeStamp: -Infinity }), true);

for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    // A click that comes from the keyboard has no count.
    if (!isSecondTap || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

const fieldsIn = (holder) => [...holder.querySelectorAll("form [name]:not([type=file])")];
const purposeOf = (form) => form?.dataset.command ?? form?.dataset.edit;
const keyOf = (field) => `${purposeOf(field.form)} ${field.name}`;

// What has been typed into any form but the one that was sent, and a way to put it back after a swap.
export function unsentIn(holder, sent) {
  const typed = fieldsIn(holder).filter((field) => purposeOf(field.form) !== purposeOf(sent) && hasChanged(field));
  const values = new Map(typed.map((field) => [keyOf(field), field]));
  const restore = () => {
    for (const field of fieldsIn(holder)) {
      const old = values.get(keyOf(field));
      if (old && (!field.options || [...field.options].some((each) => each.value === old.value))) {
        Object.assign(field, field.type === "checkbox" ? { checked: old.checked } : { value: old.value });
      }
    }
  };
  return { isEmpty: !typed.length, restore };
}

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

function valueOf(field) {
  if (field.type === "checkbox") return "asNumber" in field.dataset ? Number(field.checked) : field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  return field.value;
}

function hasChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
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
export function everyPulse(check, every = PULSE_MS) {
  let isChecking = false;
  const once = async () => {
    if (document.hidden || isChecking) return;
    isChecking = true;
    await check().catch((error) => tell(error.message));
    isChecking = false;
  };
  setInterval(once, every);
  document.addEventListener("visibilitychange", once);
  addEventListener("pageshow", once);
}

// Setting a fight up. The draft lives in this tab, so that a reload keeps it.

import { ask, base, contentOf, everyPulse, swap, tell, telling, unsentIn, valueOf, withFields } from "./common.js";

const holder = document.getElementById("setup");
const keptAs = (search) => `draft ${search}`;
let draft = null;
let verdicts = 0;
let drawn = Promise.resolve();
let drawings = 0;
let isRemoving = false;

function keep() {
  try {
    sessionStorage.setItem(keptAs(location.search), JSON.stringify(draft));
  } catch {
    tell("This draft is too large for the browser to keep, so a reload would lose it.");
  }
}

async function judge() {
  const asked = ++verdicts;
  const html = await ask("/draft/verdict", { draft });
  if (asked === verdicts) document.getElementById("verdict").innerHTML = html;
}

// Edits go one at a time. Until a removal has been drawn, a place in the form may be another member's.
function render(edit, sent, change) {
  if (isRemoving) return Promise.resolve();
  isRemoving = Boolean(edit?.do.startsWith("remove"));
  const isLast = isRemoving;
  drawings += 1;
  const drawing = drawn.then(() => draw(edit, sent, change)).finally(() => {
    drawings -= 1;
    if (isLast) isRemoving = false;
  });
  drawn = drawing.catch(() => {});
  return drawing.then(judge);
}

async function draw(edit, sent, change) {
  change?.();
  const html = await ask("/draft", { draft, edit });
  const unsent = unsentIn(holder, sent);
  swap(holder, html);
  if (!edit?.do.startsWith("remove")) unsent.restore();
  draft = JSON.parse(holder.firstElementChild.dataset.draft);
  keep();
}

// An empty number, team or ward is left out, so that its default applies.
function set(path, value) {
  const key = path.pop();
  const parent = path.reduce((into, step) => (into[step] ??= {}), draft);
  if (Array.isArray(parent)) parent[key] = value ?? 0;
  else if (value === null || (value === "" && ["team", "guards", "note"].includes(key))) delete parent[key];
  else parent[key] = value;
}

async function onChange({ target }) {
  if (target.dataset.imports) return onImport(target);
  if (!target.dataset.path) return;
  const change = () => set(JSON.parse(target.dataset.path), valueOf(target));
  // The draft that is on its way back would not have it.
  if (drawings) return render(undefined, undefined, change);
  change();
  if (target.dataset.titles) document.querySelector(`#${target.dataset.titles} strong`).textContent = target.value;
  keep();
  await judge();
}

async function onClick({ target }) {
  const button = target.closest("button[type=button]");
  if (button?.dataset.edit) {
    tell("");
    await render(JSON.parse(button.dataset.edit));
  } else if (button?.dataset.party) {
    const saved = await ask("/draft/party", { draft, side: Number(button.dataset.party) });
    await render();
    tell(saved);
  } else if (button?.id === "start") {
    button.disabled = true;
    const started = await ask("/draft/start", { draft }).catch((error) => tell(error.message));
    if (started) location.assign(`${base}/fights/${JSON.parse(started).name}`);
    else button.disabled = false;
  } else if (button?.id === "reset") {
    draft = JSON.parse(sessionStorage.getItem(keptAs(`${location.search} as uploaded`)) ?? holder.dataset.draft);
    await render();
  }
}

async function onSubmit(submit) {
  submit.preventDefault();
  tell("");
  await render(withFields(JSON.parse(submit.target.dataset.edit), submit.target), submit.target);
}

// The draft with every chosen file in it. If one is refused, none is taken.
async function withFiles(input, start, side) {
  let grown = start;
  try {
    for (const file of input.files) {
      const upload = { name: file.name.slice(-200), data: await contentOf(file), draft: grown, side };
      grown = JSON.parse(await ask("/upload", upload));
    }
  } finally {
    input.value = "";
  }
  return grown;
}

async function onImport(input) {
  tell("");
  draft = await withFiles(input, draft, Number(input.dataset.imports));
  await render();
  document.getElementById("reports")?.lastElementChild.scrollIntoView({ block: "nearest" });
}

async function onUpload({ target }) {
  const uploaded = await withFiles(target, null, null);
  if (!uploaded) return;
  for (const key of ["?uploaded", "?uploaded as uploaded"]) sessionStorage.setItem(keptAs(key), JSON.stringify(uploaded));
  location.assign(`${base}/new?uploaded`);
}

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const nameOf = (each) => each?.sheet?.name ?? each?.name;

// The changes from `was` to `mine`, made to `now`. Sides and members are matched by name.
function merged(was, mine, now) {
  if (isSame(was, now)) return mine;
  if (isSame(was, mine) || [was, mine, now].some((each) => !each || typeof each !== "object")) return now;
  if (!Array.isArray(now)) {
    return Object.fromEntries(Object.keys({ ...now, ...mine }).map((key) => [key, merged(was[key], mine[key], now[key])]));
  }
  if (!now.every(nameOf)) return now;
  const find = (list, each) => list.find((other) => nameOf(other) === nameOf(each));
  const kept = now.filter((each) => find(mine, each) || !find(was, each));
  const added = mine.filter((each) => !find(was, each) && !find(now, each));
  return [...kept.map((each) => merged(find(was, each), find(mine, each), each)), ...added];
}

// The fight that this one follows may have been corrected since this tab last showed it.
function firstDraft() {
  const startKey = keptAs(`${location.search} as served`);
  const [was, mine] = [startKey, keptAs(location.search)].map((key) => JSON.parse(sessionStorage.getItem(key)));
  const now = JSON.parse(holder.dataset.draft);
  sessionStorage.setItem(startKey, holder.dataset.draft);
  return mine ? merged(was ?? now, mine, now) : now;
}

if (holder) {
  draft = firstDraft();
  document.addEventListener("change", telling(onChange));
  document.addEventListener("click", telling(onClick));
  document.addEventListener("submit", telling(onSubmit));
  addEventListener("pageshow", () => document.getElementById("start")?.removeAttribute("disabled"));
  everyPulse(async () => document.querySelector("#verdict [data-waiting]") && judge());
  telling(() => render())();
} else {
  document.getElementById("upload").addEventListener("change", telling(onUpload));
}

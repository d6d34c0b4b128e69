// Balancing and testing an encounter or a night. The server keeps the form and the latest result with it.

import { ask, base, everyPulse, tell, telling } from "./common.js";

const PATIENCE_FOR_SKILL_MS = 300000;
const shown = document.getElementById("job");
const fields = [...document.querySelectorAll("#planning [name]")];
const keyOf = (field) => `${field.form.dataset.tool ?? ""} ${field.name} ${field.type === "checkbox" ? field.value : ""}`;
let queue = Promise.resolve();

async function refresh() {
  const fresh = document.createElement("div");
  fresh.innerHTML = await ask(`/plan/job${location.search}`);
  // A Stop button that was replaced under a finger would miss its tap.
  const isStillRunning = [shown, fresh].every((each) => each.querySelector("[data-running]"));
  if (!isStillRunning) shown.replaceChildren(...fresh.children);
  else for (const part of ["#doing", "progress"]) shown.querySelector(part).replaceWith(fresh.querySelector(part));
}

// One at a time, since the first gives a bundled encounter an address of its own.
function post(path, body) {
  const sent = queue.then(async () => {
    const { address } = JSON.parse(await ask(`/plan${path}${location.search}`, body));
    history.replaceState(null, "", `?${address}`);
    for (const tab of document.querySelectorAll(".tabs a")) tab.search = address;
  });
  queue = sent.catch(() => {});
  return sent;
}

function remember() {
  const typed = fields.map((field) => [keyOf(field), field.type === "checkbox" ? field.checked : field.value]);
  return post("/typed", { fields: Object.fromEntries(typed.filter(([, value]) => value)) });
}

function orderFrom(form) {
  const order = { tool: form.dataset.tool };
  for (const { name, value, type, checked, dataset } of [...form.elements, ...document.getElementById("playing").elements]) {
    if (!name || value === "") continue;
    if (type === "checkbox") order[name] = [...(order[name] ?? []), ...(checked ? [value] : [])];
    else if (type === "number") order[name] = Number(value) / ("percent" in dataset ? 100 : 1);
    else order[name] = dataset.split ? value.split(dataset.split).map((each) => each.trim()).filter(Boolean) : value;
  }
  return order;
}

async function estimateSkill() {
  const said = document.getElementById("estimated");
  said.textContent = "Reading your saved fights…";
  try {
    const found = JSON.parse(await ask("/plan/skill", undefined, PATIENCE_FOR_SKILL_MS));
    document.getElementById("skill").value = found.skill;
    document.getElementById("play").value = "typical";
    said.textContent = `${found.said} It is filled in above.`;
    await remember();
  } catch (error) {
    said.textContent = error.message;
  }
}

async function onSubmit(submit) {
  submit.preventDefault();
  tell("");
  if (!submit.target.dataset.tool || !document.getElementById("playing").reportValidity()) return;
  await post("/jobs", orderFrom(submit.target));
  await refresh();
  shown.scrollIntoView({ block: "nearest" });
}

async function onClick({ target }) {
  const job = `/jobs/${target.closest("[data-job]")?.dataset.job}`;
  if (target.id === "stop") await ask(`/plan${job}/stop`, {});
  if (target.id === "estimate") await estimateSkill();
  if (!target.dataset.offer) return;
  await post(`${job}/offers/${target.dataset.offer}`, {});
  if (!("stays" in target.dataset)) return location.assign(`${base}/edit${location.search}`);
  Object.assign(target, { disabled: true, textContent: "The night now has this" });
}

const typed = JSON.parse(document.getElementById("planning").dataset.typed);
for (const field of fields.filter((each) => keyOf(each) in typed)) {
  Object.assign(field, field.type === "checkbox" ? { checked: true } : { value: typed[keyOf(field)] });
  field.closest("details")?.setAttribute("open", "");
}
document.addEventListener("submit", telling(onSubmit));
document.addEventListener("click", telling(onClick));
document.addEventListener("change", telling(remember));
document.addEventListener("visibilitychange", telling(async () => document.hidden || refresh()));
addEventListener("pageshow", telling(refresh));
everyPulse(async () => shown.querySelector("[data-running]") && refresh());

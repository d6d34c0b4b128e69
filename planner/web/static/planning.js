// Balancing and testing the fight that this tab is setting up.

import { ask, base, contentOf, everyPulse, tell, telling } from "./common.js";

const shown = document.getElementById("job");
const jobKey = `job ${location.search}`;
let draft = JSON.parse(sessionStorage.getItem(`draft ${location.search}`));

const jobPath = () => `/plan/jobs/${sessionStorage.getItem(jobKey)}`;

async function refresh() {
  const path = jobPath();
  const fresh = document.createElement("div");
  fresh.innerHTML = await ask(path);
  if (path !== jobPath()) return;
  // A Stop button that was replaced under a finger would miss its tap.
  const isStillRunning = [shown, fresh].every((each) => each.querySelector("[data-running]"));
  if (!isStillRunning) shown.replaceChildren(...fresh.children);
  else for (const part of ["#doing", "progress"]) shown.querySelector(part).replaceWith(fresh.querySelector(part));
}

function orderFrom(form) {
  const order = { draft, tool: form.dataset.tool };
  for (const { name, value, type, checked, dataset } of [...form.elements, ...document.getElementById("playing").elements]) {
    if (!name || value === "") continue;
    if (type === "checkbox") order[name] = [...(order[name] ?? []), ...(checked ? [value] : [])];
    else if (type === "number") order[name] = Number(value) / ("percent" in dataset ? 100 : 1);
    else order[name] = dataset.split ? value.split(dataset.split).map((each) => each.trim()).filter(Boolean) : value;
  }
  return order;
}

const PATIENCE_FOR_SKILL_MS = 300000;

function addFight() {
  document.getElementById("later").append(document.getElementById("later-fight").content.cloneNode(true));
}

async function restOfTheNight(form) {
  const night = { later: [], between: [] };
  for (const row of form.querySelectorAll(".later")) {
    const [file] = row.querySelector("[type=file]").files;
    const upload = file && { name: file.name.slice(-200), data: await contentOf(file) };
    night.later.push(file ? JSON.parse(await ask("/upload", upload)) : row.querySelector("[data-encounter]").value);
    night.between.push(row.querySelector("[data-between]").value || row.querySelector("[data-own-between]").value);
  }
  return night;
}

async function estimateSkill() {
  const said = document.getElementById("estimated");
  said.textContent = "Reading your saved fights…";
  try {
    const found = JSON.parse(await ask("/plan/skill", undefined, PATIENCE_FOR_SKILL_MS));
    document.getElementById("skill").value = found.skill;
    document.getElementById("play").value = "typical";
    said.textContent = `${found.said} It is filled in above.`;
  } catch (error) {
    said.textContent = error.message;
  }
}

function onChange({ target }) {
  if ("between" in target.dataset) target.parentElement.nextElementSibling.hidden = target.value !== "";
}

async function onSubmit(submit) {
  submit.preventDefault();
  tell("");
  if (!submit.target.dataset.tool || !document.getElementById("playing").reportValidity()) return;
  const order = { ...orderFrom(submit.target), ...(await restOfTheNight(submit.target)) };
  sessionStorage.setItem(jobKey, JSON.parse(await ask("/plan/jobs", order)).name);
  await refresh();
  shown.scrollIntoView({ block: "nearest" });
}

async function onClick({ target }) {
  if (target.id === "stop") await ask(`${jobPath()}/stop`, {});
  if (target.id === "estimate") await estimateSkill();
  if (target.id === "add-fight") addFight();
  if ("remove" in target.dataset) target.closest(".later").remove();
  if (!target.dataset.offer) return;
  const offered = await ask(`${jobPath()}/offers/${target.dataset.offer}/draft`);
  // Under a name of its own, so that the fight that it came from is kept.
  const search = `?balanced=${sessionStorage.getItem(jobKey)}-${target.dataset.offer}`;
  for (const key of [search, `${search} as uploaded`]) sessionStorage.setItem(`draft ${key}`, offered);
  location.assign(`${base}/new${search}`);
}

// Until the set-up page has kept a draft, the fight is the one that it would start from.
async function firstDraft() {
  const setup = new DOMParser().parseFromString(await ask(`/new${location.search}`), "text/html");
  return JSON.parse(setup.getElementById("setup").dataset.draft);
}

async function open() {
  draft ??= await firstDraft();
  document.getElementById("planning").innerHTML = await ask("/plan/form", { draft });
  if (document.getElementById("later")) addFight();
  if (sessionStorage.getItem(jobKey)) await refresh().catch(() => sessionStorage.removeItem(jobKey));
}

document.addEventListener("submit", telling(onSubmit));
document.addEventListener("click", telling(onClick));
document.addEventListener("change", onChange);
everyPulse(async () => shown.querySelector("[data-running]") && refresh());
telling(open)();

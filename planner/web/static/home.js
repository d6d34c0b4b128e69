// The first page: bringing files in, and renaming, copying and deleting what is in the library.

import { ask, base, tell, telling } from "./common.js";
import { filesIn } from "./files.js";

async function refresh() {
  const page = new DOMParser().parseFromString(await ask("/"), "text/html");
  document.getElementById("own").replaceWith(page.getElementById("own"));
}

async function bring(source) {
  tell("");
  const files = await filesIn(source);
  if (!files.length) return;
  const { go } = JSON.parse(await ask("/upload", { files, rules: document.getElementById("upload-rules").value }));
  location.assign(`${base}/edit?${go}`);
}

async function errand(thing, keys) {
  await ask("/library", { ...thing, ...keys });
  await refresh();
  tell(keys.do === "delete" ? "It is deleted, and can be restored below." : "");
  const next = keys.do === "delete" ? document.getElementById("deleted") : document.getElementById("own");
  if (keys.do === "delete") next.open = true;
  next.querySelector("a, button")?.focus();
}

const thingOf = (part) => JSON.parse(part.closest("[data-thing]").dataset.thing);

document.addEventListener("change", telling(async ({ target }) => target.files && bring(target)));
document.addEventListener("click", telling(async ({ target }) => target.dataset.do && errand(thingOf(target), { do: target.dataset.do })));
document.addEventListener("submit", telling(async (submit) => {
  submit.preventDefault();
  const form = submit.target;
  await (form.dataset.imports ? bring(form) : errand(thingOf(form), { do: "rename", name: form.elements.name.value }));
}));
addEventListener("pageshow", telling(async ({ persisted }) => persisted && refresh()));

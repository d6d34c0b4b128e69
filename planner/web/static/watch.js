// The players' view: it follows the fight, and can ask to play a character.

import { QUICK_PULSE_MS, ask, base, everyPulse, showFreshLines, swap, telling } from "./common.js";
import { showMap } from "./map.js";

const table = document.getElementById("table");
const ownSeat = document.getElementById("own-seat");

ownSeat.hidden = !localStorage.getItem("seat");
ownSeat.firstChild.href = base + localStorage.getItem("seat");

document.addEventListener("click", telling(async ({ target }) => {
  if (!target.dataset.claim) return;
  const { address } = JSON.parse(await ask("/watch/claim", { character: target.dataset.claim }));
  localStorage.setItem("seat", address);
  location.assign(base + address);
}));

showFreshLines();
showMap();
everyPulse(async () => {
  const pulse = JSON.parse(await ask(`/watch/pulse${location.search}`));
  if (pulse.mark === table.firstElementChild.dataset.mark) return;
  swap(table, await ask(`/watch/table${location.search}`));
  showFreshLines();
  showMap();
}, QUICK_PULSE_MS);

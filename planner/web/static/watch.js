// The players' view: it only follows the fight.

import { ask, everyPulse, showFreshLines, swap } from "./common.js";

const table = document.getElementById("table");

showFreshLines();
everyPulse(async () => {
  const pulse = JSON.parse(await ask(`/watch/pulse${location.search}`));
  if (pulse.mark === table.firstElementChild.dataset.mark) return;
  swap(table, await ask(`/watch/table${location.search}`));
  showFreshLines();
});

// The map: whom it acts for, which round's arrows it shows, and reading taps, drags and keys as places on the ground.

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const LONG_STEP = 5;
const all = (selector) => [...document.querySelectorAll(selector)];
const actors = () => all("#map [data-actor]").map((each) => each.dataset.actor);
const tokenOf = (name) => document.getElementById(`token ${name}`);

let actor = null;
let round = { among: "", name: "" };
let cursor = null;
let aimedAt = null;

function drawnAt(svg, [x, y]) {
  const [left, top, scale] = JSON.parse(svg.dataset.frame);
  return [left + x * scale, top - y * scale];
}

function groundUnder(svg, { clientX, clientY }) {
  const [left, top, scale] = JSON.parse(svg.dataset.frame);
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [Math.round((x - left) / scale), Math.round((top - y) / scale)];
}

const stepped = ([x, y], key) => STEPS[key.key].map((step, axis) => [x, y][axis] + step * (key.shiftKey ? LONG_STEP : 1));

// Call it whenever the page has been drawn again.
export function showMap() {
  const [svg, select] = [document.querySelector("#map svg"), document.getElementById("round")];
  if (!svg) return;
  if (!actors().includes(actor)) [actor, cursor] = [actors()[0] ?? null, null];
  // A new round takes the place of the one that was chosen.
  const latest = all("#map [data-round]").at(-1)?.dataset.round;
  if (round.among !== latest) round = { among: latest, name: document.getElementById("parts") && actor ? "No arrows" : latest };
  if (select) select.value = round.name;
  for (const each of all("#map [data-round]")) each.toggleAttribute("hidden", each.dataset.round !== round.name);
  for (const each of all("#map [data-actor]")) each.toggleAttribute("hidden", each.dataset.actor !== actor);
  const aims = JSON.parse(document.querySelector("#map [data-actor]:not([hidden])")?.dataset.aims ?? "[]");
  for (const token of all("#map .marker")) {
    token.classList.toggle("acting", token.dataset.name === actor);
    token.classList.toggle("in-reach", aims.includes(token.dataset.name));
  }
  for (const part of all(".part")) part.classList.toggle("acting", actors().length > 1 && part.dataset.member === actor);
  const everyone = document.getElementById("everyone");
  if (!everyone) aimedAt = null;
  else Object.assign(everyone, { hidden: !aimedAt, textContent: `Everyone on ${aimedAt}` });
  if (!actor) return;
  document.getElementById("actor").textContent = actor;
  const [cx, cy] = drawnAt(svg, (cursor ??= JSON.parse(tokenOf(actor).dataset.at)));
  Object.entries({ cx, cy }).forEach((each) => svg.querySelector(".cursor").setAttribute(...each));
}

function actFor(name) {
  if (!actors().includes(name) || name === actor) return;
  [actor, cursor] = [name, null];
  showMap();
}

document.addEventListener("change", ({ target }) => {
  if (target.id !== "round") return;
  round.name = target.value;
  showMap();
});

// `send` gets the member, with a target or else x and y.
export function onPoint(send) {
  const point = (token, place) => {
    const [member, target] = [actor, token?.dataset.name];
    if (actors().length > 1 && actors().includes(target)) return actFor(target);
    aimedAt = target;
    send(target ? { member, target } : { member, x: place[0], y: place[1] });
    // After a move the same member may still want a target.
    if (target) actFor(actors()[actors().indexOf(member) + 1]);
    if (actors().length === 1 && !(place && document.getElementById("parts"))) document.body.classList.remove("shows-map");
  };
  document.addEventListener("click", (click) => {
    const svg = click.target.closest("#map svg");
    if (svg && actor) point(click.target.closest(".marker"), click.target.closest(".marker") ? null : groundUnder(svg, click));
    else if (click.target.id === "everyone") send({ member: actors()[0], others: actors().slice(1), target: aimedAt });
    else if (click.target.closest("[data-shows-map]")) document.body.classList.toggle("shows-map");
    else actFor(click.target.closest(".part")?.dataset.member);
  });
  document.addEventListener("focusin", ({ target }) => actFor(target.closest(".part")?.dataset.member));
  document.addEventListener("keydown", (key) => {
    if (key.key === "Escape") document.body.classList.remove("shows-map");
    if (!actor || !key.target.closest("#map svg")) return;
    const token = key.target.closest(".marker");
    if (key.key === "Enter" || key.key === " ") point(token, token ? null : cursor);
    else if (STEPS[key.key] && !token) cursor = stepped(cursor, key);
    else return;
    key.preventDefault();
    showMap();
  });
}

// `moved` gets the token, with its new x and y.
export function onDrag(moved) {
  let held = null;
  const put = (token, at) => {
    token.dataset.at = JSON.stringify(at);
    token.setAttribute("transform", `translate(${drawnAt(token.ownerSVGElement, at).join(" ")})`);
  };
  const drop = (token) => {
    const [x, y] = JSON.parse(token.dataset.at);
    moved({ token, x, y });
  };
  document.addEventListener("pointerdown", (down) => {
    const token = down.target.closest("[data-position]");
    held = token && { token, from: token.dataset.at, down };
    token?.setPointerCapture(down.pointerId);
  });
  document.addEventListener("pointermove", (move) => {
    // A token that is drawn beside its place must not jump there at a mere touch.
    if (!held || Math.hypot(move.clientX - held.down.clientX, move.clientY - held.down.clientY) < 6) return;
    put(held.token, groundUnder(held.token.ownerSVGElement, move));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      if (held && held.token.dataset.at !== held.from) drop(held.token);
      held = null;
    });
  }
  document.addEventListener("keydown", (key) => {
    if (!key.target.dataset?.position || !STEPS[key.key]) return;
    key.preventDefault();
    put(key.target, stepped(JSON.parse(key.target.dataset.at), key));
    drop(key.target);
  });
}

// Bringing part of a page up to date in place, so that the focus, the caret and open folds stay as they are.

const isAlike = (one, other) => one.nodeName === other.nodeName && (one.id ?? "") === (other.id ?? "");

function copyAttributes(own, fresh) {
  const isKept = (name) => name === "open" && !fresh.hasAttribute("data-needed");
  for (const { name } of [...own.attributes]) if (!fresh.hasAttribute(name) && !isKept(name)) own.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (own.getAttribute(name) !== value && !isKept(name)) own.setAttribute(name, value);
}

function update(own, fresh, isHeld) {
  if (own.nodeType !== Node.ELEMENT_NODE) {
    if (own.nodeValue !== fresh.nodeValue) own.nodeValue = fresh.nodeValue;
    return;
  }
  if (own.hasAttribute("data-own")) return;
  // What is half typed into a form of its own has not been sent.
  const isField = own.matches("input:not([type=file]), select, textarea");
  const { value, checked } = isField && (own.form || isHeld(own)) ? own : fresh;
  copyAttributes(own, fresh);
  morph(own, fresh, isHeld);
  if (isField && own.value !== value) own.value = value;
  if (isField && own.selectedIndex < 0) own.selectedIndex = 0;
  if (isField && own.type === "checkbox") own.checked = checked;
}

// `isHeld` says whether a field keeps the value that it has.
export function morph(holder, fresh, isHeld) {
  let next = holder.firstChild;
  for (const node of [...fresh.childNodes]) {
    let match = next;
    while (node.id && match && !isAlike(match, node)) match = match.nextSibling;
    if (!match || !isAlike(match, node)) {
      holder.insertBefore(node.cloneNode(true), next);
      continue;
    }
    while (next !== match) next = removed(next);
    next = match.nextSibling;
    update(match, node, isHeld);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

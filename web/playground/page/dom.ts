// Whatever a script or a link says goes into the page through here, and so only ever as text.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, action: () => void, ...children: (string | Node)[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

const drawnFrom = new WeakMap<HTMLElement, string>();

/** Leaves the children alone while `facts` are the same, so that a button is not replaced under a click. */
export function redraw(parent: HTMLElement, facts: unknown, children: () => (string | Node)[]): void {
  const key = JSON.stringify(facts) ?? "";
  if (drawnFrom.get(parent) !== key) parent.replaceChildren(...children());
  drawnFrom.set(parent, key);
}

let toastTimer: ReturnType<typeof setTimeout>;

export function toast(text: string): void {
  const note = byId("toast");
  note.textContent = text;
  note.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    note.hidden = true;
  }, 5000);
}

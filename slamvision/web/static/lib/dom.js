// Describes the page as plain objects, and changes only what differs, so that focus and typing survive.
// Strings become text nodes and nothing else: no name can turn into markup.

const SVG = "http://www.w3.org/2000/svg";

/** `selector` is a tag with classes, such as "button.big". Children may be nested, or falsy to be left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].filter(Boolean).join(" ");
  const kept = children.flat(Infinity).map((child) => (child || child === 0 ? child : ""));
  return {
    tag,
    props: { ...props, class: names || null },
    children: kept.map((child) => (typeof child === "object" ? child : String(child))),
  };
}

export function patch(parent, children) {
  children.forEach((wanted, index) => {
    let node = parent.childNodes[index];
    if (!node || !fits(node, wanted)) {
      const fresh = create(parent, wanted);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
    }
    if (typeof wanted !== "string") update(node, wanted);
    else if (node.data !== wanted) node.data = wanted;
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function fits(node, wanted) {
  if (typeof wanted === "string") return node.nodeType === Node.TEXT_NODE;
  // By id too, so that a button never turns into another one under a finger.
  return node.localName === wanted.tag && ["key", "id"].every((name) => node.props[name] === wanted.props[name]);
}

function create(parent, wanted) {
  if (typeof wanted === "string") return document.createTextNode(wanted);
  const drawn = wanted.tag === "svg" || parent.namespaceURI === SVG;
  const node = drawn ? document.createElementNS(SVG, wanted.tag) : document.createElement(wanted.tag);
  return Object.assign(node, { props: {} });
}

function update(node, { props, children }) {
  for (const name of Object.keys({ ...node.props, ...props })) {
    const value = props[name];
    if (value === node.props[name] || name === "key") continue;
    if (name.startsWith("on") || name === "value" || name === "checked") node[name] = value ?? null;
    else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  node.props = props;
  patch(node, children);
}

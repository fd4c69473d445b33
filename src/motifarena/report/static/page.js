// The page's data, and the blocks that every view is made of.
"use strict";

const Arena = {
  /** By kind: block => node, or a promise of one. */
  blocks: {},
  /** By name: (value, row) => what a table's cell shows. */
  cells: {},
  /**
   * By the start of an address such as #gene/CTCF: (...names) => {title, lead, blocks, parent,
   * about}, or nothing for a name that it does not know.
   */
  routes: {},
  /** Functions to await before the first view. */
  setups: [],
};

/** An element. Strings among the children stay text; `on...` attributes are listeners. */
Arena.el = (tag, attributes = {}, ...children) => {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
};

/** The text of an embedded part. */
Arena.unpack = (id) => {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
};

Arena.load = async (name) => JSON.parse(await Arena.unpack(name));

{
  const styles = [{ maximumSignificantDigits: 3 }, { maximumFractionDigits: 1 }];
  const [small, large] = styles.map((style) => new Intl.NumberFormat("en", style));

  /** Any value, as a reader wants to see it. */
  Arena.format = (value) => {
    if (value == null) return "–";
    if (Array.isArray(value)) return value.map(Arena.format).join(", ");
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (typeof value !== "number") return String(value);
    const size = Math.abs(value);
    if (size && size < 0.001) return value.toExponential(1);
    return (size < 100 ? small : large).format(value);
  };
}

/** A long name, which may break after its underscores, or anywhere if it has to. */
Arena.wrapping = (text) => {
  const LONGEST_WHOLE = 16;
  if (text.length <= LONGEST_WHOLE) return text;
  const parts = text.split(/(?<=_)/).map((part) => [part, Arena.el("wbr")]);
  return Arena.el("span", { class: "name" }, parts);
};

Arena.button = (label, onclick) => Arena.el("button", { type: "button", onclick }, label);

/** A search box whose text is `kept` in the address. */
Arena.searchBox = (kept, onchange, attributes = {}) => {
  const box = Arena.el("input", {
    type: "search",
    value: kept.get(),
    placeholder: "Search",
    "aria-label": "Search",
    ...attributes,
    oninput() {
      kept.set(box.value);
      onchange(box.value);
    },
  });
  return box;
};

/** The frame around a table, plot or logo: its title and note, its tools, and then its content. */
Arena.card = ({ title, note }, tools, ...content) => {
  const { el } = Arena;
  const heading = el(
    "div",
    {},
    title ? el("h2", {}, title) : null,
    note ? el("p", {}, note) : null,
  );
  const top = el("div", { class: "card-top" }, heading, el("div", { class: "tools" }, tools));
  return el("section", { class: "card" }, top, content);
};

/** `about`, such as {Gene: "CTCF", Assay: "PBM"}, is handed down to the files that blocks save. */
Arena.draw = (blocks, about = {}) =>
  Promise.all(
    blocks.map((block) =>
      Arena.blocks[block.kind]({ ...block, about: { ...about, ...block.about } }),
    ),
  );

Arena.blocks.text = ({ title, text }) =>
  Arena.card({ title }, [], Arena.el("p", { class: "prose" }, text));

Arena.blocks.facts = ({ facts }) => {
  const { el, format } = Arena;
  const fact = ([label, value]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value instanceof Node ? value : format(value)));
  return el("dl", { class: "facts" }, facts.map(fact));
};

Arena.blocks.row = async ({ blocks, about }) =>
  Arena.el("div", { class: "row" }, await Arena.draw(blocks, about));

/** A choice is [name, blocks]; a script may give a function that makes the blocks. */
Arena.blocks.tabs = async ({ choices, label, about }) => {
  const { el } = Arena;
  const MOST_BUTTONS = 6;
  const kept = Arena.kept(label || "show");
  const names = choices.map(([name]) => name);
  const panel = el("div", { class: "stack" });
  const buttons = names.map((name, index) => Arena.button(name, () => choose(index)));
  async function show(chosen) {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    const [name, blocks] = choices[chosen];
    const within = { ...about, [label || "Showing"]: name };
    Arena.replace(panel, await Arena.draw(Array.isArray(blocks) ? blocks : blocks(), within));
  }
  function choose(index) {
    kept.set(index ? names[index] : null);
    show(index);
  }
  const first = Math.max(0, names.indexOf(kept.get()));
  if (choices.length) await show(first);
  const options = names.map((name, index) => el("option", { selected: index === first }, name));
  const onchange = (event) => choose(event.target.selectedIndex);
  const picker =
    choices.length > MOST_BUTTONS
      ? el("select", { onchange, "aria-label": label || "Show" }, options)
      : el("div", { class: "switch" }, buttons);
  return el("div", { class: "stack" }, el("div", { class: "tabs" }, label, picker), panel);
};

/** Swap a container's content, and free the plots that leave. */
Arena.replace = (container, nodes) => {
  container.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
  container.replaceChildren(...nodes);
};

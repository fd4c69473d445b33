// The shell: unpacks the page's data, and shows the view that the address names.
"use strict";

const Arena = {
  /** By kind: block => node, or a promise of one. */
  blocks: {},
  /** By name: (value, row) => what a table's cell shows. */
  cells: {},
  /** By the start of an address such as #gene/CTCF: (...names) => {title, lead, blocks, parent}. */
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

Arena.address = (...parts) => "#" + parts.map(encodeURIComponent).join("/");

/** Any value, as a reader wants to see it. */
Arena.format = (value) => {
  if (value == null) return "–";
  if (Array.isArray(value)) return value.map(Arena.format).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return String(value);
  if (Number.isInteger(value)) return value.toLocaleString("en");
  const size = Math.abs(value);
  if (size < 0.001) return value.toExponential(1);
  const digits = size < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 1 };
  return value.toLocaleString("en", digits);
};

Arena.save = (name, extension, content) => {
  const href = URL.createObjectURL(new Blob([content]));
  const download = `${name.replace(/[^\p{L}\p{N}]+/gu, "_") || "motifarena"}.${extension}`;
  Arena.el("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

Arena.button = (label, onclick) => Arena.el("button", { type: "button", onclick }, label);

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

Arena.draw = (blocks) => Promise.all(blocks.map((block) => Arena.blocks[block.kind](block)));

Arena.blocks.text = ({ title, text }) =>
  Arena.card({ title }, [], Arena.el("p", { class: "prose" }, text));

Arena.blocks.facts = ({ facts }) => {
  const { el, format } = Arena;
  const fact = ([label, value]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value instanceof Node ? value : format(value)));
  return el("dl", { class: "facts" }, facts.map(fact));
};

Arena.blocks.row = async ({ blocks }) =>
  Arena.el("div", { class: "row" }, await Arena.draw(blocks));

/** A choice is [name, blocks]; a script may give a function that makes the blocks. */
Arena.blocks.tabs = async ({ choices, label }) => {
  const { el } = Arena;
  const MOST_BUTTONS = 6;
  const panel = el("div", { class: "stack" });
  const buttons = choices.map(([name], index) => Arena.button(name, () => choose(index)));
  async function choose(chosen) {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    const [, blocks] = choices[chosen];
    Arena.replace(panel, await Arena.draw(Array.isArray(blocks) ? blocks : blocks()));
  }
  if (choices.length) await choose(0);
  const options = choices.map(([name]) => el("option", {}, name));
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

addEventListener("DOMContentLoaded", async () => {
  const { el } = Arena;
  const [sections] = await Promise.all([Arena.load("menu"), ...Arena.setups.map((run) => run())]);
  const main = document.querySelector("main");
  const nav = document.querySelector("nav");

  // Unlike decodeURIComponent, this puts up with an address that was cut short in a mail.
  const decode = (part) => new URLSearchParams(`name=${part}`).get("name");

  async function viewAt(address) {
    const [id, ...names] = address.slice(1).split("/").map(decode);
    const routed = Object.hasOwn(Arena.routes, id) && (await Arena.routes[id](...names));
    if (routed) return routed;
    const section = sections.find((one) => one.id === id) ?? sections[0];
    const blocks = await Arena.load(`section-${section.id}`);
    return { ...section, blocks, parent: section.id };
  }

  async function show() {
    const address = location.hash;
    main.setAttribute("aria-busy", true);
    const { title, lead, blocks, parent } = await viewAt(address);
    const nodes = await Arena.draw(blocks);
    if (address !== location.hash) return; // The reader has already moved on.
    const top = el("div", {}, el("h1", {}, title), el("p", { class: "lead" }, lead));
    Arena.replace(main, [top, ...nodes]);
    for (const link of nav.querySelectorAll("a")) {
      link.setAttribute("aria-current", link.hash === Arena.address(parent));
    }
    nav
      .querySelector("[aria-current=true]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
    scrollTo(0, 0);
    main.setAttribute("aria-busy", false);
  }

  document.body.classList.toggle("with-menu", sections.length > 1);
  sections.forEach(({ id, title, group }, index) => {
    if (group && group !== sections[index - 1]?.group) nav.append(el("span", {}, group));
    nav.append(el("a", { href: Arena.address(id) }, title));
  });
  addEventListener("hashchange", show);
  show();
});

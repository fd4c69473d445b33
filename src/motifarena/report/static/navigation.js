// Addresses, the menu and the keyboard. In #gene/SRF?assay=PBM, the path names the view, and the
// query holds what the reader has done in it, so that Back, reload and a link show the same.
"use strict";
{
  const { el } = Arena;
  const SETTLING_MS = 150;
  const [main, nav] = ["main", "nav"].map((tag) => document.querySelector(tag));
  const pageTitle = document.title;
  let sections;
  /** The path of the view on screen; null while the next is being drawn. */
  let shownPath = null;

  const path = () => location.hash.split("?")[0];
  const query = () => new URLSearchParams(location.hash.slice(path().length));
  const slug = (text) =>
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "";
  // Unlike decodeURIComponent, this puts up with an address that was cut short in a mail.
  const decode = (part) =>
    new URLSearchParams(`name=${part.replace(/[+&]/g, encodeURIComponent)}`).get("name");

  Arena.address = (...parts) => "#" + parts.map(encodeURIComponent).join("/");

  function keep(key, text, state = history.state) {
    const values = query();
    if (text) values.set(key, text);
    else values.delete(key);
    history.replaceState(state, "", (path() || "#") + (values.size ? `?${values}` : ""));
  }

  /** A text of the view's state, under a name made of `words`. An empty one is forgotten. */
  Arena.kept = (...words) => {
    const key = slug(words.join(" "));
    return { get: () => query().get(key), set: (text) => keep(key, text) };
  };

  /** The history gets the pixels. The address gets the card, which holds in any window. */
  function keepScroll() {
    if (shownPath !== path()) return;
    const cards = [...main.querySelectorAll(".card")];
    const inView = cards.findIndex((card) => card.getBoundingClientRect().bottom > 100);
    keep("at", scrollY && inView > 0 ? inView : null, { scrollY });
  }

  function restoreScroll() {
    const card = main.querySelectorAll(".card")[Number(query().get("at") ?? -1)];
    if (card && !history.state) card.scrollIntoView();
    else scrollTo(0, history.state?.scrollY ?? 0);
  }

  async function viewAt(address) {
    const [start, ...names] = address.slice(1).replace(/\/$/, "").split("/").map(decode);
    const id = start.toLowerCase() || sections[0].id;
    const routed = Object.hasOwn(Arena.routes, id) && (await Arena.routes[id](...names));
    if (routed) return routed;
    const section = !names.length && sections.find((one) => one.id === id);
    if (section) {
      const blocks = await Arena.load(`section-${id}`);
      return { ...section, blocks, parent: id, about: { View: section.title } };
    }
    const home = el("a", { href: Arena.address(sections[0].id) }, sections[0].title);
    return {
      title: "No such page",
      lead: [`This file has nothing at “${[start, ...names].join("/")}”. It starts at `, home, "."],
      blocks: Arena.study?.matches(names.at(-1) ?? start) ?? [],
    };
  }

  async function show(event) {
    const address = path();
    shownPath = null;
    main.setAttribute("aria-busy", true);
    const { title, lead, blocks, parent, about } = await viewAt(address);
    const nodes = await Arena.draw(blocks, about ?? { View: title });
    if (address !== path()) return; // The reader has already moved on.
    const top = el("div", {}, el("h1", {}, title), el("p", { class: "lead" }, lead));
    Arena.replace(main, [top, ...nodes]);
    document.title = pageTitle.startsWith(`${title} ·`) ? pageTitle : `${title} · ${pageTitle}`;
    markInMenu(parent);
    // On arrival, Tab leads to the search above the menu. Later it goes on from the new view.
    if (event) main.focus({ preventScroll: true });
    restoreScroll();
    shownPath = address;
    main.setAttribute("aria-busy", false);
  }

  /** The first group is in plain view; each other one unfolds. */
  function drawMenu() {
    const link = ({ id, title }) => el("a", { href: Arena.address(id) }, title);
    const groups = [...Map.groupBy(sections, ({ group }) => group)];
    groups.forEach(([name, members], index) => {
      const links = members.map(link);
      if (!index || members.length === 1) nav.append(...links);
      else nav.append(el("details", {}, el("summary", {}, name), links));
    });
    document.body.classList.toggle("with-menu", sections.length > 1);
  }

  function markInMenu(id) {
    for (const link of nav.querySelectorAll("a")) {
      link.setAttribute("aria-current", link.hash === Arena.address(id));
    }
    for (const group of nav.querySelectorAll("details")) {
      group.open = group.querySelector("[aria-current=true]") !== null;
    }
  }

  /** `/` goes to the view's search, or else to the whole report's. */
  function focusSearch(event) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("input, select")) return;
    event.preventDefault();
    (main.querySelector("input[type=search]") ?? document.querySelector("header input"))?.focus();
  }

  addEventListener("DOMContentLoaded", async () => {
    [sections] = await Promise.all([Arena.load("menu"), ...Arena.setups.map((run) => run())]);
    drawMenu();
    history.scrollRestoration = "manual";
    let settling;
    addEventListener("scroll", () => {
      clearTimeout(settling);
      settling = setTimeout(keepScroll, SETTLING_MS);
    });
    addEventListener("click", ({ target }) => target.closest("a[href^='#']") && keepScroll());
    addEventListener("keydown", focusSearch);
    addEventListener("hashchange", show);
    show();
  });
}

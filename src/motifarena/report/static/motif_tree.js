// A tree of aligned logos. A click folds a branch into its logo; only open rows are drawn.
"use strict";
{
  const { el, format } = Arena;
  const [ROW, INDENT] = [40, 16]; // pixels
  const MOST_NAMES = 3;

  const listed = (...parts) => parts.filter(Boolean).join(" · ");
  const measures = (node) => `Ncor ${node.ncor.toFixed(2)}, cor ${node.cor.toFixed(2)}`;

  /** A node and all below it, parents first. */
  function below(top) {
    const nodes = [top];
    for (const { children } of nodes) nodes.push(...children);
    return nodes;
  }

  /** The nodes in view, parents first, each with its row `y` and its `level` above the rows. */
  function layOut(root) {
    const [shown, waiting] = [[], [root]];
    let rows = 0;
    while (waiting.length) {
      const node = waiting.pop();
      shown.push(node);
      if (node.open) waiting.push(...node.children.toReversed());
      else Object.assign(node, { y: rows++, level: 0 });
    }
    for (const node of shown.filter(({ open }) => open).reverse()) {
      const [upper, lower] = node.children;
      node.y = (upper.y + lower.y) / 2;
      node.level = 1 + Math.max(upper.level, lower.level);
    }
    return shown;
  }

  function commonestNames(branch) {
    const leaves = below(branch).filter(({ size }) => size === 1);
    const groups = Map.groupBy(leaves, ({ name, motif }) => name ?? motif);
    const names = [...groups.keys()].sort((a, b) => groups.get(b).length - groups.get(a).length);
    return names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
  }

  function caption(node, cluster) {
    const own = Arena.address("cluster", cluster.cluster, node.node);
    if (node.size > 1) {
      const matrix = el("a", { href: own }, "Its matrix");
      const details = el("small", {}, matrix, " · ", listed(node.consensus, measures(node)));
      return [`${format(node.size)} motifs: ${commonestNames(node)}`, details];
    }
    const badge = (text, kind = "") => [" ", el("span", { class: `badge ${kind}` }, text)];
    const href = Arena.routes.motif ? Arena.address("motif", node.collection, node.motif) : own;
    const strand = node.strand === "-" && "reversed";
    return [
      el("a", { href }, node.motif),
      cluster.n_experiments > 0 && node.is_representative && badge("best performer", "good"),
      cluster.size > 1 && node.is_medoid && badge("medoid"),
      el("small", {}, listed(node.name, node.collection, strand, node.family)),
    ];
  }

  function draw(root, cluster, toggle) {
    const shown = layOut(root);
    const step = Math.min(INDENT, Math.min(260, innerWidth / 6) / root.level);
    const left = (node) => INDENT / 2 + step * (root.level - node.level);
    const top = (node) => ROW * (node.y + 0.5);
    const width = root.logo.matrix.length;

    const fork = (node) =>
      node.children.map((child) => {
        const box = `left: ${left(node)}px; width: ${left(child) - left(node)}px;
          top: ${Math.min(top(node), top(child))}px; height: ${Math.abs(top(node) - top(child))}px`;
        const side = child.y < node.y ? "up" : "down";
        return el("div", { class: `twig ${side}`, style: box, onclick: () => toggle(node) });
      });
    const knob = (node) =>
      el("button", {
        type: "button",
        class: "knob",
        style: `left: ${left(node)}px; top: ${top(node)}px`,
        title: `${node.open ? "Fold" : "Open"} ${format(node.size)} motifs: ${measures(node)}`,
        "aria-expanded": String(node.open),
        "data-node": node.node,
        onclick: () => toggle(node),
      });
    const row = (node) =>
      el(
        "div",
        {
          class: `${node.size > 1 ? "folded" : "leaf"}${node.matches ? " match" : ""}`,
          onclick: ({ target }) => node.size > 1 && !target.closest("a") && toggle(node),
        },
        Arena.logo(node.logo, { offset: node.start - root.start, width }),
        el("div", {}, caption(node, cluster)),
      );
    const indent = 1.5 * INDENT + step * root.level;
    return el(
      "div",
      { class: "motif-tree", style: `padding-left: ${indent}px; --row: ${ROW}px` },
      shown.filter((node) => node.open).map((node) => el("div", { class: "fork" }, fork(node))),
      shown.filter((node) => node.size > 1).map(knob),
      shown.filter((node) => !node.open).map(row),
    );
  }

  /** The card of the tree under `root`, a node of the `cluster`, whose nodes are `open` or not. */
  function card(heading, root, cluster, moreTools) {
    const holder = el("div", { class: "scroll" });
    const redraw = () => holder.replaceChildren(draw(root, cluster, toggle));
    function toggle(node) {
      node.open = !node.open;
      redraw();
      holder.querySelector(`[data-node="${node.node}"]`).focus();
    }
    const setAll = (open) => () => {
      for (const node of below(root)) node.open = open && node.size > 1;
      redraw();
    };
    redraw();
    const tools = [Arena.button("Fold all", setAll(false)), Arena.button("Open all", setAll(true))];
    return Arena.card(heading, [root.size > 1 && tools, moreTools], holder);
  }

  Arena.motifTree = { below, card, listed };
}

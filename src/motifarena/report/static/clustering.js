// A forest of aligned logos. A click folds a branch into its logo; only open rows are drawn.
"use strict";
{
  const { el, format } = Arena;
  const [ROW, INDENT, WIDEST_TREE] = [40, 16, 260]; // pixels
  const [CLUSTERS_AT_ONCE, ROWS_AT_FIRST, MOST_MATCHES_OPENED, MOST_NAMES] = [15, 12, 40, 3];

  /** Each cluster, with its `nodes` linked into a tree. They come children first, right to left. */
  function growTrees(block) {
    const clusters = Arena.rows(block.clusters).map((cluster) => ({ ...cluster, nodes: [] }));
    const nodes = new Map(Arena.rows(block.nodes).map((n) => [n.node, { ...n, children: [] }]));
    for (const node of nodes.values()) {
      node.parent = nodes.get(node.parent);
      node.parent?.children.unshift(node);
      const words = [node.motif, node.name, node.family, node.collection, node.consensus];
      node.text = node.motif === null ? "" : words.join(" ").toLowerCase();
      clusters[node.cluster - 1].nodes.push(node);
    }
    return clusters;
  }

  /** Open the way to each match, or else the largest branches until a few rows show. */
  function openAtFirst({ nodes }) {
    for (const node of nodes) node.open = false;
    const matches = nodes.filter((node) => node.matches).slice(0, MOST_MATCHES_OPENED);
    for (let node of matches) while ((node = node.parent)) node.open = true;
    if (matches.length) return;
    const bySize = nodes.filter((node) => node.size > 1).sort((a, b) => b.size - a.size);
    for (const node of bySize.slice(0, ROWS_AT_FIRST - 1)) node.open = true;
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
    const [below, counts] = [[branch], new Map()];
    for (const { children, name, motif } of below) {
      below.push(...children);
      if (motif !== null) counts.set(name ?? motif, (counts.get(name ?? motif) ?? 0) + 1);
    }
    const names = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
    return names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
  }

  function caption(node, cluster) {
    if (node.size > 1) {
      const details = el("small", {}, listed(node.consensus, measures(node)));
      return [`${format(node.size)} motifs: ${commonestNames(node)}`, details];
    }
    const badge = (text, kind = "") => [" ", el("span", { class: `badge ${kind}` }, text)];
    const href = Arena.address("motif", node.collection, node.motif);
    const strand = node.strand === "-" && "reversed";
    return [
      Arena.routes.motif ? el("a", { href }, node.motif) : node.motif,
      cluster.n_experiments > 0 && node.is_representative && badge("best performer", "good"),
      cluster.size > 1 && node.is_medoid && badge("medoid"),
      el("small", {}, listed(node.name, node.collection, strand, node.family)),
    ];
  }

  const listed = (...parts) => parts.filter(Boolean).join(" · ");
  const measures = (node) => `Ncor ${node.ncor.toFixed(2)}, cor ${node.cor.toFixed(2)}`;

  function drawTree(cluster, toggle) {
    const root = cluster.nodes.at(-1);
    const shown = layOut(root);
    const step = Math.min(INDENT, WIDEST_TREE / root.level);
    const left = (node) => INDENT + step * (root.level - node.level);
    const top = (node) => ROW * (node.y + 0.5);
    const width = root.logo.matrix.length;

    const fork = ({ children, ...node }) =>
      children.map((child) => {
        const box = `left: ${left(node)}px; width: ${left(child) - left(node)}px;
          top: ${Math.min(top(node), top(child))}px; height: ${Math.abs(top(node) - top(child))}px`;
        return el("div", { class: child.y < node.y ? "twig up" : "twig down", style: box });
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
        { class: `${node.size > 1 ? "folded" : "leaf"}${node.matches ? " match" : ""}` },
        Arena.logo(node.logo, { offset: node.start, width }),
        el("div", {}, caption(node, cluster)),
      );
    const indent = INDENT + step * root.level + INDENT;
    return el(
      "div",
      { class: "motif-tree", style: `padding-left: ${indent}px; --row: ${ROW}px` },
      shown.filter((node) => node.open).map(fork),
      shown.filter((node) => node.size > 1).map(knob),
      shown.filter((node) => !node.open).map(row),
    );
  }

  function clusterCard(cluster) {
    const holder = el("div", { class: "scroll" });
    const draw = () => holder.replaceChildren(drawTree(cluster, toggle));
    function toggle(node) {
      node.open = !node.open;
      draw();
      holder.querySelector(`[data-node="${node.node}"]`).focus();
    }
    const setAll = (open) => () => {
      for (const node of cluster.nodes) node.open = open && node.size > 1;
      draw();
    };
    openAtFirst(cluster);
    draw();
    const size = cluster.size > 1 ? `${format(cluster.size)} motifs` : "1 motif";
    const role = cluster.n_experiments > 0 ? "best performer" : "medoid";
    const representative = cluster.size > 1 && `${role} ${cluster.motif}`;
    const note = listed(size, cluster.consensus, cluster.family, representative);
    const tools = [Arena.button("Fold all", setAll(false)), Arena.button("Open all", setAll(true))];
    const title = `Cluster ${cluster.cluster}`;
    return Arena.card({ title, note }, cluster.size > 1 && tools, holder);
  }

  /** The clusters with a motif that holds every word, or the one that "cluster 12" names. */
  function search(clusters, query) {
    const number = query.match(/^\s*(?:cluster[\s_]*)?(\d+)\s*$/i)?.[1];
    const words = number ? [] : (query.toLowerCase().match(/\S+/g) ?? []);
    return clusters.filter(({ cluster, nodes }) => {
      for (const node of nodes) {
        node.matches = words.length > 0 && words.every((word) => node.text.includes(word));
      }
      return number ? cluster === Number(number) : !words.length || nodes.some((n) => n.matches);
    });
  }

  Arena.blocks.motifTrees = (block) => {
    const clusters = growTrees(block);
    const [list, count] = [el("div", { class: "stack" }), el("span", { role: "status" })];
    const more = Arena.button("Show more clusters", showMore);
    let found;
    function showMore() {
      const drawn = list.childElementCount;
      list.append(...found.slice(drawn, drawn + CLUSTERS_AT_ONCE).map(clusterCard));
      more.hidden = list.childElementCount === found.length;
    }
    function show(query) {
      found = search(clusters, query);
      count.textContent = `${format(found.length)} of ${format(clusters.length)} clusters`;
      list.replaceChildren();
      showMore();
    }
    const box = el("input", {
      type: "search",
      placeholder: "Motif, family or cluster",
      "aria-label": "Search the clusters",
      oninput: () => show(box.value),
    });
    show("");
    const tools = el("div", { class: "tools" }, box, count);
    return el("div", { class: "stack" }, tools, list, el("div", {}, more));
  };
}

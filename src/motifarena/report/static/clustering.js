// The list of clusters with its search, and the pages #cluster/12 and #cluster/12/NODE.
"use strict";
{
  const { el, format } = Arena;
  const { below, listed } = Arena.motifTree;
  const [CLUSTERS_AT_ONCE, ROWS_AT_FIRST, ROWS_ON_ITS_PAGE] = [15, 12, 60];
  const WORD_BREAK = /[^\p{L}\p{N}]+/u;

  /** Each cluster, with its `nodes` linked into a tree. They come children first, right to left. */
  function growTrees(block) {
    const clusters = Arena.rows(block.clusters).map((cluster) => ({ ...cluster, nodes: [] }));
    const nodes = new Map(Arena.rows(block.nodes).map((n) => [n.node, { ...n, children: [] }]));
    for (const node of nodes.values()) {
      node.parent = nodes.get(node.parent);
      node.parent?.children.unshift(node);
      clusters[node.cluster - 1].nodes.push(node);
    }
    return clusters;
  }

  // Grown once, so that what the reader has folded stays so when they come back.
  let grown;
  async function allClusters() {
    return (grown ??= growTrees((await Arena.load("section-clustering")).at(-1)));
  }

  /** Open the way to every match, or else the largest branches until so many `rows` show. */
  function unfold(root, rows) {
    const nodes = below(root);
    for (const node of nodes) node.open = false;
    const matches = nodes.filter((node) => node.matches);
    for (let node of matches) while ((node = node.parent) && !node.open) node.open = true;
    if (matches.length) return;
    const bySize = nodes.filter((node) => node.size > 1).sort((a, b) => b.size - a.size);
    for (const node of bySize.slice(0, rows - 1)) node.open = true;
  }

  function describe({ size, consensus, family, motif, n_experiments }) {
    const role = n_experiments > 0 ? "best performer" : "medoid";
    if (size === 1) return listed("1 motif", consensus, family);
    return listed(`${format(size)} motifs`, consensus, family, `${role} ${motif}`);
  }

  /** From the closest kind of match: each tests a motif's ID and name, and its family's words. */
  const MATCHES = [
    (query, names) => names.includes(query),
    (query, names) => names.some((name) => name.split(/::|[,_\s]|(?<=^\d+)-/).includes(query)),
    (query, names) => names.some((name) => name.startsWith(query)),
    (query, names, family) =>
      query.split(/\s+/).every(
        (word) =>
          names.some((name) => name.includes(word)) ||
          ` ${family}`.includes(` ${word.split(WORD_BREAK).join(" ").trim() || word}`),
      ),
  ];

  function closeness({ motif, name, family }, query) {
    if (motif === null) return Infinity;
    const names = [motif, name ?? ""].map((text) => text.toLowerCase());
    const words = (family ?? "").toLowerCase().split(WORD_BREAK).join(" ");
    const found = MATCHES.findIndex((test) => test(query, names, words));
    return found < 0 ? Infinity : found;
  }

  /**
   * The clusters with a match, the closest and then the most first. A number also names a cluster,
   * and is then not sought inside IDs, nearly all of which hold it.
   */
  function search(clusters, text) {
    const query = text.trim().toLowerCase();
    const named = clusters[query.match(/^(?:cluster[\s_]*)?(\d+)$/)?.[1] - 1];
    const loosest = named ? 1 : MATCHES.length;
    const scored = clusters.map((cluster) => {
      const found = cluster.nodes.map((node) => (query ? closeness(node, query) : Infinity));
      cluster.nodes.forEach((node, index) => (node.matches = found[index] <= loosest));
      const best = found.reduce((a, b) => Math.min(a, b), cluster === named ? 0.5 : Infinity);
      return { cluster, best, count: found.filter((each) => each === best).length };
    });
    if (!query) return clusters;
    return scored
      .filter(({ best }) => best <= loosest)
      .sort((a, b) => a.best - b.best || b.count - a.count)
      .map(({ cluster }) => cluster);
  }

  Arena.cells.cluster = (number) => el("a", { href: Arena.address("cluster", number) }, number);

  Arena.blocks.motifTrees = (block) => {
    const clusters = (grown ??= growTrees(block));
    const [query, length] = [Arena.kept("find"), Arena.kept("clusters")];
    const [list, count] = [el("div", { class: "stack" }), el("span", { role: "status" })];
    let found;

    function card(cluster) {
      const [root, name] = [cluster.nodes.at(-1), `Cluster ${cluster.cluster}`];
      if (cluster.unfoldedFor !== box.value) unfold(root, ROWS_AT_FIRST);
      cluster.unfoldedFor = box.value;
      const title = el("a", { href: Arena.address("cluster", cluster.cluster) }, name);
      const save = Arena.matrixMenu({ title: name }, () => [root.logo]);
      return Arena.motifTree.card({ title, note: describe(cluster) }, root, cluster, save);
    }
    function extend(extra) {
      const drawn = list.childElementCount;
      list.append(...found.slice(drawn, drawn + extra).map(card));
      more.hidden = list.childElementCount === found.length;
    }
    function refresh() {
      found = search(clusters, box.value);
      count.textContent = `${format(found.length)} of ${format(clusters.length)} clusters`;
      list.replaceChildren();
      extend(Number(length.get()) || CLUSTERS_AT_ONCE);
    }
    function restart() {
      length.set(null);
      refresh();
    }
    const more = Arena.button("Show more clusters", () => {
      extend(CLUSTERS_AT_ONCE);
      length.set(list.childElementCount);
    });
    const labels = { placeholder: "Motif, family or cluster", "aria-label": "Search the clusters" };
    const box = Arena.searchBox(query, restart, labels);
    refresh();
    const roots = () => found.map(({ nodes }) => nodes.at(-1).logo);
    const save = Arena.matrixMenu({ title: "Clusters" }, roots, "Save their matrices");
    const tools = el("div", { class: "tools" }, box, count, save);
    return el("div", { class: "stack" }, tools, list, el("div", {}, more));
  };

  Arena.blocks.motifTree = ({ root, cluster }) => {
    for (const node of cluster.nodes) node.matches = false;
    const view = `#${root.node}`;
    if (cluster.unfoldedFor !== view) unfold(root, ROWS_ON_ITS_PAGE);
    cluster.unfoldedFor = view;
    return Arena.motifTree.card({ title: "Aligned motifs" }, root, cluster);
  };

  /** A leaf is held as it is aligned, and saved as its source has it. */
  function asInSource({ logo, motif, name, strand }) {
    const reversed = logo.matrix.map((row) => row.toReversed()).reverse();
    return { ...logo, id: motif, name, matrix: strand === "-" ? reversed : logo.matrix };
  }

  Arena.routes.cluster = async (number, node) => {
    const cluster = (await allClusters()).find((one) => String(one.cluster) === number);
    const root = cluster?.nodes.findLast((one) => node === undefined || String(one.node) === node);
    if (!root) return;
    const isLeaf = node !== undefined && root.size === 1;
    const isWhole = !isLeaf && !root.parent;
    const link = el("a", { href: Arena.address("cluster", number) }, `cluster ${number}`);
    const part = isLeaf ? "A motif" : `${format(root.size)} of the ${format(cluster.size)} motifs`;
    const branch = isLeaf ? root.motif : `Cluster ${number}, branch ${node}`;
    const motif = isLeaf ? asInSource(root) : root.logo;
    return {
      title: isWhole ? `Cluster ${number}` : branch,
      lead: isWhole ? describe(cluster) : [`${part} of `, link, "."],
      blocks: [
        { kind: "logo", motif, title: isLeaf ? "Matrix" : "Merged matrix" },
        ...(isLeaf ? [] : [{ kind: "motifTree", root, cluster }]),
      ],
      parent: "clustering",
    };
  };
}

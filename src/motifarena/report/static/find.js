// The search of the whole study, from the box above the menu.
"use strict";
{
  const { el, study } = Arena;
  const KINDS = ["gene", "motif", "experiment"];

  const namesOf = {
    gene: ({ gene }) => [gene],
    motif: ({ motif, genes, logo }) => [motif, ...genes, logo?.name ?? ""],
    experiment: ({ experiment }) => [experiment],
  };

  /** The pages whose names hold the query, the closest first. A gene's leads with its answer. */
  study.search = (kind, query) => {
    const wanted = query.trim().toLowerCase();
    if (!wanted) return [];
    const tiers = [[], [], [], []];
    for (const page of study[`${kind}s`]) {
      const names = namesOf[kind](page).map((name) => name.toLowerCase());
      const tier = [
        names[0] === wanted,
        names.includes(wanted),
        names.some((name) => name.startsWith(wanted)),
        names.some((name) => name.includes(wanted)),
      ].indexOf(true);
      tiers[tier]?.push(page);
    }
    const answer = kind === "motif" && study.motifs[study.find("gene", wanted)?.recommended];
    if (answer) tiers[0].push(answer);
    return [...new Set(tiers.flat())];
  };

  /** A table for each kind of page that has a match. */
  study.matches = (query) => {
    const [genes, motifs, experiments] = KINDS.map((kind) => study.search(kind, query));
    const listed = {
      Genes: genes.map(({ gene, family }) => ({ gene, family })),
      Motifs: motifs.map(study.pictured),
      Experiments: experiments.map(({ experiment }) => ({ experiment })),
    };
    return Object.entries(listed)
      .filter(([, rows]) => rows.length)
      .map(([title, rows]) => study.table(title, "", rows, { hidden: ["collection"], page: 10 }));
  };

  Arena.routes.find = (query = "") => {
    const blocks = study.matches(query);
    const lead = blocks.length ? "" : "No gene, motif or experiment has such a name.";
    return { title: `Search for “${query}”`, lead, blocks };
  };

  const label = "Find a gene, motif or experiment";
  const box = el("input", { type: "text", placeholder: "Find by name", "aria-label": label });
  function onsubmit(event) {
    event.preventDefault();
    const name = box.value.trim();
    if (!name) return;
    const gene = study.find("gene", name)?.gene;
    location.hash = gene ? Arena.address("gene", gene) : Arena.address("find", name);
    box.value = "";
  }
  document.querySelector("nav").before(el("form", { role: "search", onsubmit }, box));
}

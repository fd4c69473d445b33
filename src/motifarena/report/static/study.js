// What ties a study's report together: its index of pages, and the cells that link to them.
"use strict";
{
  const { el, cells, format } = Arena;
  const TONES = new Map([
    ...["same gene", "same family", "direct", "A", "B", "ok"].map((word) => [word, "good"]),
    ...["other", "C", "off-centre", "partner", "unassigned", "at odds", "composition", "no signal"]
      .concat("error", "failed", "indirect", "disagrees")
      .map((word) => [word, "warning"]),
  ]);

  const study = (Arena.study = {});
  const [pages, inAnyCase] = [new Map(), new Map()];
  let index;

  Arena.setups.push(async () => {
    index = await Arena.load("index");
    for (const kind of ["gene", "motif", "experiment"]) {
      study[`${kind}s`] = Arena.rows(index[kind]);
      study[`${kind}s`].forEach((page, number) => {
        const names = kind === "motif" ? [page.collection, page.motif] : [page[kind]];
        const key = JSON.stringify([kind, ...names]);
        pages.set(key, Object.assign(page, { number }));
        inAnyCase.set(key.toLowerCase(), page);
      });
    }
    const { assays, examples, metricNames, chance } = index;
    Object.assign(study, { assays, examples, metricNames, chance });
  });

  /** A page's entry in the index, as in find("motif", collection, id); undefined if it has none. */
  study.find = (...address) => {
    const key = JSON.stringify(address);
    return pages.get(key) ?? inAnyCase.get(key.toLowerCase());
  };

  /** The rows of a page, by table. */
  study.tables = async (kind, { number }) => {
    const chunk = await Arena.load(`${kind}-${Math.floor(number / index.chunk)}`);
    const own = (columns) =>
      Arena.rows(columns).flatMap(({ _page, ...row }) => (_page === number ? [row] : []));
    return Object.fromEntries(Object.entries(chunk).map(([name, rows]) => [name, own(rows)]));
  };

  study.logo = ({ collection, motif }) => study.find("motif", collection, motif)?.logo;

  /** Whose motif it is, as in "FOS::JUN · jaspar". */
  study.owner = ({ collection, motif }) => {
    const { genes = [], logo } = study.find("motif", collection, motif) ?? {};
    const name = genes.join("::") || (logo?.name !== motif && logo?.name);
    return [name, collection].filter(Boolean).join(" · ");
  };

  // What the pages of genes, motifs and experiments are made of.
  Object.assign(study, {
    table: (title, note, rows, more) => ({ kind: "table", title, note, rows, ...more }),
    facts: (entries) => ({
      kind: "facts",
      facts: Object.entries(entries).filter(([, value]) => value != null),
    }),
    sentence: (...parts) => el("span", {}, parts),
    link: (collection, id) => el("a", { href: Arena.address("motif", collection, id) }, id),
    motifLink: (collection, motif) => [
      study.link(collection, motif),
      ` (${study.owner({ collection, motif })})`,
    ],
    /** The columns that lead every table of motifs. */
    pictured: (row) => ({ motif: row.motif, collection: row.collection, logo: study.logo(row) }),
    byAssay: (rows) =>
      Object.entries(study.assays)
        .map(([assay, title]) => [title, rows.filter((row) => row.assay === assay)])
        .filter(([, part]) => part.length),
  });

  const link = (...address) =>
    pages.has(JSON.stringify(address))
      ? el("a", { href: Arena.address(...address) }, Arena.wrapping(address.at(-1)))
      : Arena.wrapping(format(address.at(-1)));
  const badge = (word) =>
    word ? el("span", { class: `badge ${TONES.get(word) ?? ""}` }, word) : "";
  const ranks = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
  const motifCell = (collection, motif) =>
    motif == null
      ? "–"
      : [link("motif", collection, motif), el("small", {}, study.owner({ collection, motif }))];

  Object.assign(cells, {
    gene: (gene) => link("gene", gene),
    experiment: (experiment) => link("experiment", experiment),
    motif: (motif, { collection }) => el("span", {}, motifCell(collection, motif)),
    winner_motif: (motif, row) => motifCell(row.winner_collection, motif),
    relation: badge,
    verdict: badge,
    grade: badge,
    assay: (assay) => el("span", { class: "whole" }, index.assays[assay] ?? format(assay)),
    metric: (metric) => index.metrics[metric] ?? format(metric),

    genes(genes) {
      if (!Array.isArray(genes)) return genes ?? "";
      const links = genes.map((gene, place) => [place ? ", " : "", cells.gene(gene)]);
      return el("span", {}, links);
    },
    gene_and_family: (gene, { family }) => [el("b", {}, cells.gene(gene)), el("small", {}, family)],
    recommended_motif: (motif, row) =>
      motif == null ? el("small", {}, `None. ${row.reason}`) : cells.motif(motif, row),
    brief_winner(motif, { winner_collection: collection }) {
      if (motif == null) return "–";
      const href = Arena.address("motif", collection, motif);
      return el("a", { href, title: motif }, study.owner({ collection, motif }));
    },
    rank: (rank) => (rank == null ? "–" : ranks.format(rank)),
    sentences: (text) => el("p", { class: "sentences" }, text),
    part: (part) => el("span", { class: "whole" }, `${part} data`),
  });
}

// What ties a study's report together: its index of pages, and the cells that link to them.
"use strict";
{
  const { el, cells, format } = Arena;
  const MOST_GENES = 30;
  const TONES = new Map([
    ...["same gene", "same family", "direct", "A", "B", "ok"].map((word) => [word, "good"]),
    ...["other", "C", "off-centre", "partner", "unassigned", "at odds", "composition", "no signal"]
      .concat("error", "failed", "indirect", "disagrees")
      .map((word) => [word, "warning"]),
  ]);

  const study = (Arena.study = {});
  const pages = new Map();
  let index;

  Arena.setups.push(async () => {
    index = await Arena.load("index");
    for (const kind of ["gene", "motif", "experiment"]) {
      study[`${kind}s`] = Arena.rows(index[kind]);
      study[`${kind}s`].forEach((page, number) => {
        const names = kind === "motif" ? [page.collection, page.motif] : [page[kind]];
        pages.set(JSON.stringify([kind, ...names]), Object.assign(page, { number }));
      });
    }
    study.assays = index.assays;
  });

  /** A page's entry in the index, as in find("motif", collection, id); undefined if it has none. */
  study.find = (...address) => pages.get(JSON.stringify(address));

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
    const genes = study.find("motif", collection, motif)?.genes ?? [];
    return [genes.join("::"), collection].filter(Boolean).join(" · ");
  };

  const link = (...address) =>
    study.find(...address)
      ? el("a", { href: Arena.address(...address) }, address.at(-1))
      : format(address.at(-1));
  const badge = (word) =>
    word ? el("span", { class: `badge ${TONES.get(word) ?? ""}` }, word) : "";
  const precise = (value) => value?.toFixed(4) ?? "–";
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
      const shown = genes
        .slice(0, MOST_GENES)
        .map((gene, place) => [place ? ", " : "", cells.gene(gene)]);
      const rest = genes.length - shown.length;
      return el("span", {}, shown, rest ? ` and ${rest} more` : "");
    },
    gene_and_family: (gene, { family }) => [
      el("b", {}, cells.gene(gene)),
      el("small", { class: "clipped", title: family }, family),
    ],
    recommended_motif: (motif, row) =>
      motif == null ? el("small", {}, `None. ${row.reason}`) : cells.motif(motif, row),
    brief_winner(motif, { winner_collection: collection }) {
      if (motif == null) return "–";
      const href = Arena.address("motif", collection, motif);
      return el("a", { href, title: motif }, study.owner({ collection, motif }));
    },
    precise,
    se: precise,
    rank: (rank) => format(rank && Math.round(10 * rank) / 10),
    sentences: (text) => el("p", { class: "sentences" }, text),
    tick: (yes) => (yes ? "✓" : ""),
  });
}

// A motif's page, and that of two motifs side by side.
"use strict";
{
  const { el, cells, study } = Arena;
  const { table, facts, sentence, byAssay } = study;
  const MOST_OFFERED = 8;

  function performance(assay, rows) {
    const { metric } = rows[0];
    const isPredicted = ({ value }) => value > study.chance[metric];
    const listed = rows
      .filter(isPredicted)
      .map(({ gene, relation, value, rank, experiment, is_best }) => ({
        ...{ gene, relation, value, rank, is_best, experiment },
      }));
    const missed = rows.filter((row) => row.relation === "same gene" && !isPredicted(row));
    const note = sentence(
      listed.length
        ? "Each gene by its best experiment. Far down the ranks, it may see only composition. "
        : "",
      missed.length
        ? [
            "On its own ",
            cells.genes(missed.map(({ gene }) => gene)),
            " it is no better than chance.",
          ]
        : "",
    );
    return table(assay, note, listed, {
      labels: { value: cells.metric(metric), is_best: "Wins the gene" },
      cells: { is_best: "tick" },
      empty: "It predicts no gene better than chance.",
      about: { Assay: assay },
      page: 10,
    });
  }

  /** The paper's performance report. */
  async function motifReport(motif) {
    const {
      summary: [summary],
      serves,
      performance: rows,
    } = await study.tables("motif", motif);
    const note = sentence(
      motif.genes.length ? ["Labelled ", cells.genes(motif.genes), ". "] : "",
      serves.length
        ? ["In the library for ", cells.genes(serves.map(({ gene }) => gene)), "."]
        : "",
      summary.kind !== "pwm" && !rows.length
        ? "The logo gives only its bases’ frequencies. Its values are under Other models."
        : "",
    );
    return {
      summary,
      logo: motif.logo
        ? { kind: "logo", motif: motif.logo, title: motif.motif, note }
        : { kind: "text", title: motif.motif, text: "It is no matrix: see Other models." },
      tables: new Map(byAssay(rows).map(([assay, part]) => [assay, performance(assay, part)])),
    };
  }

  /** A box that offers the motifs that a name may mean. Enter takes the first. */
  Arena.blocks.compare = ({ motif }) => {
    const offers = el("div", { class: "tools", role: "status" });
    const link = (other) => {
      const names = [motif.collection, motif.motif, other.collection, other.motif];
      const href = Arena.address("compare", ...names);
      return el("a", { href, class: "offer" }, other.motif, el("small", {}, study.owner(other)));
    };
    function offer(query) {
      const others = study.search("motif", query).filter((other) => other !== motif);
      const none = query.trim() ? ["No other motif matches."] : [];
      offers.replaceChildren(...(others.length ? others.slice(0, MOST_OFFERED).map(link) : none));
    }
    const box = Arena.searchBox(Arena.kept("beside"), offer, {
      placeholder: "Gene or motif",
      "aria-label": null,
      onkeydown: ({ key }) => key === "Enter" && offers.querySelector("a")?.click(),
    });
    offer(box.value);
    return el(
      "div",
      { class: "stack" },
      el("label", { class: "tabs" }, "Set it beside", box),
      offers,
    );
  };

  Arena.routes.motif = async (...names) => {
    const motif = study.find("motif", ...names);
    if (!motif) return;
    const { summary, logo, tables } = await motifReport(motif);
    const properties = facts({
      kind: summary.kind === "pwm" ? null : summary.kind,
      positions: summary.length,
      bits: summary.information_content,
      "GC content": summary.gc_content,
      sites: summary.nsites,
    });
    return {
      title: motif.motif,
      lead: [study.owner(motif), summary.family].filter(Boolean).join(" · "),
      blocks: [properties, logo, { kind: "compare", motif }, ...tables.values()],
      parent: "motifs",
      about: { Motif: motif.motif },
    };
  };

  Arena.routes.compare = async (...names) => {
    const motifs = [names.slice(0, 2), names.slice(2)].map((name) => study.find("motif", ...name));
    if (!motifs.every(Boolean)) return;
    const reports = await Promise.all(motifs.map(motifReport));
    const row = (blocks) => ({ kind: "row", blocks });
    const assays = new Set(reports.flatMap(({ tables }) => [...tables.keys()]));
    const brief =
      (assay) =>
      ({ tables }, index) => ({
        ...(tables.get(assay) ?? table(assay, "", [], { empty: "No values." })),
        title: `${assay}: ${motifs[index].motif}`,
        hidden: ["experiment"],
        about: { Motif: motifs[index].motif, Assay: assay },
      });
    return {
      title: motifs.map(({ motif }) => motif).join(" and "),
      lead: "Two motifs of one gene that predict different genes may show two ways of binding.",
      blocks: [
        row(reports.map(({ logo }) => ({ ...logo, reference: motifs[0].logo }))),
        ...[...assays].map((assay) => row(reports.map(brief(assay)))),
      ],
      parent: "motifs",
      about: {},
    };
  };
}

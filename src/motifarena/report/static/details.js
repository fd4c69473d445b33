// The page of each gene, motif and experiment.
"use strict";
{
  const { el, cells, study, format } = Arena;

  const plural = (number, noun) => `${format(number)} ${noun}${number === 1 ? "" : "s"}`;
  const table = (title, note, rows, more) => ({ kind: "table", title, note, rows, ...more });
  const facts = (entries) => ({
    kind: "facts",
    facts: Object.entries(entries).filter(([, value]) => value != null),
  });
  const sentence = (...parts) => el("span", {}, parts);
  const motifLink = (collection, motif) => [
    el("a", { href: Arena.address("motif", collection, motif) }, motif),
    ` (${study.owner({ collection, motif })})`,
  ];
  /** The columns that lead every table of motifs. */
  const pictured = (row) => ({
    motif: row.motif,
    collection: row.collection,
    logo: study.logo(row),
  });
  const byAssay = (rows) =>
    Object.entries(study.assays)
      .map(([assay, title]) => [title, rows.filter((row) => row.assay === assay)])
      .filter(([, part]) => part.length);

  function rankedMotifs(rows, winner) {
    const metric = cells.metric(winner.metric);
    const listed = rows.map(({ position, relation, rank_score, value, se, as_good, ...row }) => ({
      position,
      ...pictured(row),
      relation,
      rank_score,
      ...(winner.metric && { value, se }),
      as_good,
    }));
    const kind = winner.subset === "passing" ? "passing experiment" : "experiment";
    const note =
      `By rank score, the geometric mean of the ranks on ${plural(winner.n_experiments, kind)}. ` +
      `As good as the first, itself included: ${plural(winner.as_good, "motif")}` +
      (winner.as_good > rows.length ? ", all listed in top_motifs.parquet." : ".");
    const labels = { position: "#", relation: "Motif of", value: metric, se: "Standard error" };
    const more = {
      labels,
      cells: { as_good: "tick", value: "precise" },
      hidden: ["collection"],
      page: 10,
    };
    return table("By rank alone", note, listed, more);
  }

  function answer(summary) {
    if (!summary) return { kind: "text", text: "It has no experiment, so no motif is chosen." };
    const { collection, motif, grade, reason, winner_collection, winner_motif } = summary;
    const note = sentence(
      motif ? [motifLink(collection, motif), " ", cells.grade(grade), " "] : "",
      reason,
      winner_motif ? [" By rank alone, ", motifLink(winner_collection, winner_motif), " wins."] : "",
    );
    return motif
      ? { kind: "logo", code: study.logo(summary), title: "The motif to use", note }
      : { kind: "text", title: "No motif is recommended", text: note };
  }

  function richerModels(gains) {
    const rows = gains.map(({ verdict, ...row }) => row);
    return table("What a richer model would gain", gains[0].verdict, rows, {
      labels: { part: "Tested on", matrix_value: "The motif to use", se: "Paired error" },
      cells: { value: "precise", matrix_value: "precise", gain: "precise", se: "precise" },
      page: 10,
    });
  }

  Arena.routes.gene = async (name) => {
    const gene = study.find("gene", name);
    if (!gene) return;
    const {
      summary: [summary],
      winners,
      gains,
      top,
      experiments,
    } = await study.tables("gene", gene);
    // With a single assay, its ranking is that of all assays, and has the values too.
    const rankings = byAssay(top).slice(winners.length === 2 ? 1 : 0);
    const choices = rankings.map(([title, rows]) => [
      title,
      [
        rankedMotifs(
          rows,
          winners.find(({ assay }) => assay === rows[0].assay),
        ),
      ],
    ]);
    const own = study.motifs.filter(({ genes }) => genes.includes(name)).map(pictured);
    const blocks = [
      answer(summary),
      gains.length && richerModels(gains),
      choices.length && { kind: "tabs", choices },
      experiments.length &&
        table(
          "Experiments",
          "The left-out rank is that of the motif which the gene’s other experiments choose.",
          experiments,
          {
            labels: {
              value: "The motif to use",
              motif: "Best-ranked here",
              best_value: "Its AUC or r",
              left_out_rank: "Left-out rank",
            },
            hidden: ["collection"],
            page: 10,
          },
        ),
      table(`Motifs labelled ${name}`, "", own, {
        hidden: ["collection"],
        page: 10,
        empty: "None.",
      }),
    ];
    return {
      title: name,
      lead: gene.family ?? "",
      blocks: blocks.filter(Boolean),
      parent: "genes",
    };
  };

  function performance([assay, rows]) {
    const listed = rows.map(({ gene, relation, value, rank, experiment, is_best }) => ({
      ...{ gene, relation, value, rank, is_best, experiment },
    }));
    const note = "The genes that it predicts best, each by its best experiment.";
    const labels = { value: cells.metric(rows[0].metric), is_best: "Wins the gene" };
    return table(assay, note, listed, { labels, cells: { is_best: "tick" }, page: 10 });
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
    );
    return {
      summary,
      logo: motif.logo
        ? { kind: "logo", code: motif.logo, title: motif.motif, note }
        : { kind: "text", title: motif.motif, text: "It is no matrix: see Other models." },
      tables: new Map(byAssay(rows).map((part) => [part[0], performance(part)])),
    };
  }

  /** A box that takes another motif's name, and opens the two side by side. */
  Arena.blocks.compare = ({ motif }) => {
    const label = (other) => `${other.motif} (${study.owner(other)})`;
    const list = el("datalist", { id: "motif-names" });
    const onfocus = () =>
      list.replaceChildren(...study.motifs.map((other) => el("option", { value: label(other) })));
    function onchange({ target }) {
      const other = study.motifs.find((one) =>
        [label(one), one.motif].includes(target.value.trim()),
      );
      const names = other && [motif.collection, motif.motif, other.collection, other.motif];
      if (other) location.hash = Arena.address("compare", ...names);
    }
    const box = el("input", {
      type: "search",
      list: list.id,
      placeholder: "Gene or motif",
      onfocus,
      onchange,
    });
    return el("label", { class: "tabs" }, "Set it beside", box, list);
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
      ({ tables }) => ({
        ...(tables.get(assay) ?? table(assay, "", [], { empty: "No values." })),
        hidden: ["experiment"],
      });
    return {
      title: motifs.map(({ motif }) => motif).join(" and "),
      lead: "Two motifs of one gene that predict different genes may show two ways of binding.",
      blocks: [
        row(reports.map(({ logo }) => logo)),
        ...[...assays].map((assay) => row(reports.map(brief(assay)))),
      ],
      parent: "motifs",
    };
  };

  function bestMotifs(top, values, [winner]) {
    const further = (row) =>
      values
        .filter(({ collection, motif }) => collection === row.collection && motif === row.motif)
        .filter(({ metric }) => metric !== row.metric)
        .map(({ metric, value }) => [metric, value]);
    const rows = top.map((row) => ({
      position: row.position,
      ...pictured(row),
      relation: row.relation,
      [row.metric]: row.value,
      se: row.se,
      ...Object.fromEntries(further(row)),
    }));
    const metrics = Object.fromEntries(values.map(({ metric }) => [metric, cells.metric(metric)]));
    const note =
      winner.family_motif &&
      sentence(
        "The best of the gene’s own family is ",
        motifLink(winner.family_collection, winner.family_motif),
        `, with ${format(winner.family_value)}.`,
      );
    const labels = { ...metrics, position: "#", relation: "Motif of", se: "Standard error" };
    return table("Best-ranked motifs", note, rows, {
      labels,
      cells: { [winner.metric]: "precise" },
      hidden: ["collection"],
    });
  }

  function partners(rows) {
    const listed = rows.map(({ points_to, n_motifs, value, z, site_offset, ...row }) => ({
      ...{ points_to, ...pictured(row), n_motifs, value, z, site_offset },
    }));
    const labels = {
      points_to: "Motif of",
      n_motifs: "Similar motifs",
      value: cells.metric(rows[0].metric),
      site_offset: "Sites densest at (bp)",
    };
    const note = "Other motifs that are bound here: the best of each group of similar ones.";
    const more = { labels, cells: { points_to: "genes" }, hidden: ["collection"] };
    return table("Partners", note, listed, more);
  }

  Arena.routes.experiment = async (name) => {
    const experiment = study.find("experiment", name);
    if (!experiment) return;
    const tables = await study.tables("experiment", experiment);
    const [[summary], [{ read, used, dropped, message, ...sheet }]] = [
      tables.summary,
      tables.sheet,
    ];
    const filled = Object.entries(sheet).filter(([, value]) => value != null && value !== "");
    const blocks = [
      facts({
        verdict: summary.verdict,
        [cells.metric(summary.evidence_metric)]: summary.evidence,
        [`best ${cells.metric(summary.metric)}`]: summary.value?.toFixed(4),
        read,
        used,
        dropped,
      }),
      summary.note && { kind: "text", text: summary.note },
      message && message !== summary.note && { kind: "text", text: message },
      tables.partners?.length && partners(tables.partners),
      tables.top.length && bestMotifs(tables.top, tables.values, tables.winner),
      filled.length &&
        table(
          "Data",
          "",
          filled.map(([column, entry]) => ({ column, entry })),
        ),
    ];
    const lead = sentence(
      cells.assay(summary.assay),
      summary.genes.length ? " of " : "",
      cells.genes(summary.genes),
    );
    return { title: name, lead, blocks: blocks.filter(Boolean), parent: "experiments" };
  };
}

// An experiment's page: its verdict, its partners and its best motifs.
"use strict";
{
  const { cells, study, format } = Arena;
  const { table, facts, sentence, motifLink, pictured } = study;
  /** The sheet's own columns keep their names. */
  const ENTRIES = new Map([
    ["n_controls", "number of controls"],
    ["control_kind", "kind of controls"],
    ["ranked_by", "ranked by"],
    ["read_as", "read as"],
  ]);

  function bestMotifs(top, values, [winner]) {
    const further = (row) =>
      values
        .filter(({ collection, motif }) => collection === row.collection && motif === row.motif)
        .filter(({ metric }) => metric !== row.metric)
        .map(({ metric, value }) => [metric, value]);
    const rows = top.map((row) => ({
      ...pictured(row),
      position: row.position,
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
    const labels = { ...metrics, position: "Rank", se: "Standard error" };
    return table("Best-ranked motifs", note, rows, {
      labels,
      cells: { [winner.metric]: "precise" },
      reference: rows[0].logo,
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
      z: "z",
      value: cells.metric(rows[0].metric),
      site_offset: "Sites densest at (bp)",
    };
    const note = "Other motifs that are bound here: the best of each group of similar ones.";
    const more = { labels, cells: { points_to: "genes" }, hidden: ["collection"] };
    return table("Partners", note, listed, more);
  }

  /** The note, over the logo of the motif that it is about. */
  function verdict({ note, evidence_collection: collection, evidence_motif: motif }) {
    const logo = study.logo({ collection, motif });
    if (!logo || !note.startsWith(motif)) return { kind: "text", title: "Verdict", text: note };
    const linked = sentence(study.link(collection, motif), note.slice(motif.length));
    return { kind: "logo", motif: logo, title: "Verdict", note: linked };
  }

  Arena.routes.experiment = async (name) => {
    const experiment = study.find("experiment", name);
    if (!experiment) return;
    const tables = await study.tables("experiment", experiment);
    const [[summary], [{ read, used, dropped, message, ...sheet }]] = [
      tables.summary,
      tables.sheet,
    ];
    const filled = Object.entries(sheet).filter(([, value]) => ![null, "", 0].includes(value));
    const blocks = [
      facts({
        verdict: summary.verdict,
        [study.metricNames[summary.evidence_metric]]: summary.evidence,
        [`best ${study.metricNames[summary.metric]}`]: summary.value?.toFixed(4),
        [`${study.examples[summary.assay]} in the data`]: read,
        used,
        dropped,
      }),
      summary.note && verdict(summary),
      message && message !== summary.note && { kind: "text", text: message },
      tables.partners?.length && partners(tables.partners),
      tables.top.length && bestMotifs(tables.top, tables.values, tables.winner),
      filled.length &&
        table(
          "Data",
          "",
          filled.map(([column, entry]) => ({ about: ENTRIES.get(column) ?? column, entry })),
        ),
    ];
    const lead = sentence(
      cells.assay(summary.assay),
      summary.genes.length ? " of " : "",
      cells.genes(summary.genes),
    );
    const title = experiment.experiment;
    const about = { Experiment: title, Assay: study.assays[summary.assay] ?? summary.assay };
    return { title, lead, blocks: blocks.filter(Boolean), parent: "experiments", about };
  };
}

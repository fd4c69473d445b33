// A gene's page: the motif to use, its own motifs, its rankings and its experiments.
"use strict";
{
  const { cells, study, format } = Arena;
  const { table, sentence, motifLink, pictured, byAssay } = study;
  const PAGE = 10;
  const WHY_NOT_FIRST = "It need not lead: base composition and partners also raise these values.";

  const plural = (number, noun) => `${format(number)} ${noun}${number === 1 ? "" : "s"}`;
  const same = (a, b) => a.collection === b.collection && a.motif === b.motif;
  const basis = ({ n_experiments, subset }) =>
    plural(n_experiments, subset === "passing" ? "passing experiment" : "experiment");

  function answer(gene, summary) {
    if (!summary) return { kind: "text", text: "It has no experiment, so no motif is chosen." };
    const { collection, motif, grade, reason, winner_collection, winner_motif } = summary;
    const note = sentence(
      motif
        ? [motifLink(collection, motif), grade ? [", grade ", cells.grade(grade)] : "", ". "]
        : "",
      reason,
      winner_motif
        ? [" By rank alone, ", motifLink(winner_collection, winner_motif), " wins."]
        : "",
    );
    if (!motif) return { kind: "text", title: "No motif is recommended", text: note };
    const named = { ...study.logo(summary), name: gene };
    return { kind: "logo", motif: named, title: "The motif to use", note };
  }

  function richerModels(gains) {
    const rows = gains.map(({ verdict, ...row }) => row);
    return table("Other models", gains[0].verdict, rows, {
      labels: { part: "Tested on", matrix_value: "The motif to use", se: "Paired error" },
      cells: { value: "precise", matrix_value: "precise", gain: "signed" },
      page: PAGE,
    });
  }

  /** What a gene's tables of motifs share: the motif to use is marked, and sets the strand. */
  const around = (chosen, rows) => ({
    reference: study.logo(chosen.motif ? chosen : rows[0]),
    isMarked: (row) => same(row, chosen),
    hidden: ["collection"],
  });

  /** In the ranking of `winner`'s assay; in that of all assays, with the mean in each. */
  function ownMotifs(gene, { own_ranks: ranks, winners }, winner, chosen) {
    const measured = (winner.assay === "all" ? winners : [winner]).filter(
      ({ assay }) => assay !== "all",
    );
    const mean = (row, assay) =>
      ranks.find((other) => other.assay === assay && same(other, row))?.value;
    const rows = ranks
      .filter(({ assay }) => assay === winner.assay)
      .map((row) => ({
        ...pictured(row),
        position: row.position,
        rank_score: row.rank_score,
        ...Object.fromEntries(measured.map(({ assay }) => [assay, mean(row, assay)])),
      }));
    const title = `Motifs labelled ${gene}`;
    if (!ranks.some(({ is_own }) => is_own)) {
      return table(title, "", [], { empty: "The collections have none." });
    }
    const heading = ({ assay, metric }) => [
      assay,
      `${study.assays[assay]} ${study.metricNames[metric]}`,
    ];
    const note =
      `Best first, by rank among all matrices on ${basis(winner)}.` +
      (chosen.motif ? ` The motif to use is shaded, whatever its label. ${WHY_NOT_FIRST}` : "");
    return table(title, note, rows, {
      ...around(chosen, rows),
      page: Math.max(PAGE, rows.findIndex((row) => same(row, chosen)) + 1),
      labels: { position: "Rank", ...Object.fromEntries(measured.map(heading)) },
      cells: Object.fromEntries(measured.map(({ assay }) => [assay, "precise"])),
    });
  }

  /** The leaders, and after the first ten the motif to use, wherever it ranks. */
  function rankedMotifs({ top, own_ranks: ranks }, winner, chosen) {
    const here = (rows) => rows.filter(({ assay }) => assay === winner.assay);
    const leaders = here(top);
    const first = leaders.slice(0, PAGE);
    const isChosen = (row) => same(row, chosen);
    const late = first.some(isChosen) ? null : [...leaders, ...here(ranks)].find(isChosen);
    const ordered = new Set([...first, ...(late ? [late] : []), ...leaders]);
    const rows = Array.from(ordered, (row) => ({
      ...pictured(row),
      position: row.position,
      relation: row.relation ?? chosen.relation,
      rank_score: row.rank_score,
      ...(winner.metric && { value: row.value, se: row.se }),
      as_good: row.as_good,
    }));
    const note =
      `By rank score, the geometric mean of the ranks on ${basis(winner)}. ` +
      `As good as the first, itself included: ${plural(winner.as_good, "motif")}` +
      (winner.as_good > leaders.length ? ", all listed in top_motifs.parquet." : ".") +
      (rows.some(({ as_good }) => as_good == null) ? " A ? marks one with no paired test." : "") +
      (chosen.motif ? " The motif to use is shaded." : "");
    const value = cells.metric(winner.metric);
    return table("By rank alone", note, rows, {
      ...around(chosen, leaders),
      page: PAGE + Boolean(late),
      labels: { position: "Rank", value, se: "Standard error" },
      cells: { as_good: "tick_or_unknown", value: "precise" },
    });
  }

  function rankings(gene, tables, chosen) {
    // With a single assay, its ranking is that of all assays, and has the values too.
    const shown = byAssay(tables.winners).slice(tables.winners.length === 2 ? 1 : 0);
    const choices = shown.map(([title, [winner]]) => [
      title,
      () => [ownMotifs(gene, tables, winner, chosen), rankedMotifs(tables, winner, chosen)],
    ]);
    return { kind: "tabs", label: "Assay", choices };
  }

  function unrankedMotifs(gene) {
    const rows = study.motifs.filter(({ genes }) => genes.includes(gene)).map(pictured);
    const more = { hidden: ["collection"], reference: rows[0]?.logo, empty: "None." };
    return table(`Motifs labelled ${gene}`, "No experiment ranks them.", rows, more);
  }

  function experiments(rows) {
    const note =
      "An experiment passes if any motif, whoever’s, does well on it. " +
      "The left-out rank is that of the motif which the gene’s other experiments choose.";
    const labels = {
      value: "AUC or r of the motif to use",
      motif: "Best-ranked here",
      best_value: "Its AUC or r",
      left_out_rank: "Left-out rank",
    };
    return table("Experiments", note, rows, { labels, hidden: ["collection"], page: PAGE });
  }

  Arena.routes.gene = async (name) => {
    const page = study.find("gene", name);
    if (!page) return;
    const { gene, family } = page;
    const tables = await study.tables("gene", page);
    const [summary] = tables.summary;
    const blocks = [
      answer(gene, summary),
      tables.winners.length ? rankings(gene, tables, summary) : unrankedMotifs(gene),
      tables.gains.length && richerModels(tables.gains),
      tables.experiments.length && experiments(tables.experiments),
    ];
    const about = { Gene: gene };
    return { title: gene, lead: family, blocks: blocks.filter(Boolean), parent: "genes", about };
  };
}

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from motifarena.clustering import compare
from motifarena.clustering.compare import compare_motifs
from motifarena.errors import InputError
from motifarena.models.motif import Motif
from motifarena.results.tables import write_table


def pearson(x, y):
    return (
        0.0 if np.ptp(x) < 1e-12 or np.ptp(y) < 1e-12 else np.corrcoef(x.ravel(), y.ravel())[0, 1]
    )


def plain_metrics(first, second, strand, offset):
    """Every metric at one placement, straight from its definition."""
    f, g = (m.matrix / m.matrix.sum(axis=1, keepdims=True).clip(1e-300) for m in (first, second))
    g = g[::-1, ::-1] if strand == "-" else g
    start, end = max(offset, 0), min(len(f), len(g) + offset)
    width, share = end - start, (end - start) / (len(f) + len(g) - (end - start))
    f, g = f[start:end], g[start - offset : end - offset]
    with np.errstate(divide="ignore", invalid="ignore"):
        i, j = (np.nan_to_num(x * np.log(4 * x)) for x in (f, g))
        divergence = np.where(f == g, 0, (f - g) * np.log(f / g)).sum()
    h, k = (x * y.sum(axis=1, keepdims=True).clip(0) for x, y in ((f, i), (g, j)))
    ssd = ((f - g) ** 2).sum()
    correlations = {"cor": pearson(f, g), "icor": pearson(i, j), "logocor": pearson(h, k)}
    return {
        **correlations,
        **{f"n{name}": value * share for name, value in correlations.items()},
        "logodp": (h * k).sum(),
        "ssd": ssd,
        "sw": 2 * width - ssd,
        "nsw": (2 * width - ssd) / (2 * width),
        "deucl": ssd**0.5,
        "ndeucl": ssd**0.5 / width,
        "nseucl": 1 - ssd**0.5 / width / 2**0.5,
        "mi": divergence / (2 * width),
        "overlap": width,
    }


def plain_best(first, second, strands):
    tried = [
        (strand, offset, plain_metrics(first, second, strand, offset))
        for offset in range(1 - len(second), len(first))
        for strand in strands
    ]
    return max(tried, key=lambda one: (round(one[2]["ncor"], 10), one[2]["overlap"]))


def beside_ours(expected, ours):
    joined = expected.join(
        ours.rename(lambda name: f"our_{name}"),
        left_on=["id1", "id2"],
        right_on=["our_id1", "our_id2"],
    )
    assert len(joined) == len(expected) == len(ours) == 1770
    return joined.with_columns(
        pl.col("strand").replace({"D": "+", "R": "-"}), pl.col("offset").cast(int)
    )


@pytest.mark.parametrize("min_overlap", [1, 5])
def test_placements_are_rsats(oracle, oracle_motifs, backend, min_overlap):
    motifs = {motif.id: motif for motif in oracle_motifs["."]}
    expected = oracle("ncor_pairs.tsv").filter(min_w=str(min_overlap))
    ours = compare_motifs(list(motifs.values()), min_overlap=min_overlap)
    for row in beside_ours(expected, ours).iter_rows(named=True):
        assert abs(row["our_ncor"] - float(row["Ncor"])) <= 1e-6
        assert abs(row["our_cor"] - float(row["cor"])) <= 1e-6
        assert row["our_overlap"] == int(row["w"])
        if (row["our_strand"], row["our_offset"]) != (row["strand"], row["offset"]):
            placed = motifs[row["id1"]], motifs[row["id2"]], row["our_strand"], row["our_offset"]
            assert abs(plain_metrics(*placed)["ncor"] - float(row["Ncor"])) <= 1e-6


def test_every_metric_is_rsats_to_the_last_printed_digit(oracle, oracle_motifs):
    expected = oracle("all_metrics.tsv")
    names = expected.columns[4:]
    joined = beside_ours(expected, compare_motifs(oracle_motifs["."], metrics=names))
    for name in names:
        for printed, value in joined.select(name, f"our_{name.lower()}").iter_rows():
            if printed != "NA":
                half_digit = 0.5 * 10.0 ** -len(printed.partition(".")[2])
                assert abs(value - float(printed)) <= half_digit + 1e-12, name


@pytest.mark.parametrize(("one_strand", "empty"), [(False, False), (True, False), (False, True)])
def test_every_metric_matches_its_definition(random_motifs, spell, one_strand, empty, backend):
    motifs = random_motifs(5, seed=one_strand, longest=7)
    motifs += [spell("palindrome", "CACGTG"), spell("flat", "NNN"), spell("gapped", "ANNNT")]
    if empty:
        motifs[5].matrix[2] = motifs[7].matrix[:2] = 0
    names = list(plain_metrics(motifs[0], motifs[0], "+", 0))[:-1]
    ours = compare_motifs(motifs, metrics=names, one_strand=one_strand)
    by_id = {motif.id: motif for motif in motifs}
    assert len(ours) == 28
    for row in ours.iter_rows(named=True):
        strands = "+" if one_strand else "+-"
        strand, offset, values = plain_best(by_id[row["id1"]], by_id[row["id2"]], strands)
        assert (row["strand"], row["offset"]) == (strand, offset), row
        assert {name: row[name] for name in values} == pytest.approx(values, abs=1e-9)


def test_a_value_depends_on_neither_company_nor_threads(random_motifs, backend):
    motifs = random_motifs(150, longest=4) + random_motifs(4, longest=128, prefix="long")
    together = compare_motifs(motifs, threads=3)
    assert together.equals(compare_motifs(motifs, threads=1))
    for first in (0, 77, 150, 152):
        alone = compare_motifs([motifs[first]], motifs[first + 1 :])
        assert alone.select(together.columns).equals(together.filter(id1=motifs[first].id))


@pytest.mark.parametrize("metric", ["ncor", "ssd", "jaccard"])
def test_top_matches_are_the_head_of_the_sorted_table(random_motifs, metric):
    queries, targets = random_motifs(70, prefix="q"), random_motifs(40, seed=1)
    everything = compare_motifs(queries, targets, metrics=[metric, "cor"])
    closeness = pl.col(metric) if metric == "ssd" else 1 - pl.col(metric)
    ranked = everything.sort("id1", closeness, maintain_order=True)
    expected = ranked.filter(pl.int_range(pl.len()).over("id1") < 3)
    assert compare_motifs(queries, targets, metrics=[metric, "cor"], top=3).equals(expected)


def test_top_matches_within_a_collection_leave_out_the_motif_itself(spell):
    motifs = [spell("a", "TGACTCA"), spell("b", "GGGGCGGG"), spell("c", "CCCGCCC")]
    matches = compare_motifs(motifs, top=5)
    assert matches["id1"].to_list() == list("aabbcc")
    assert matches.filter(id1="c").select("id2", "strand").row(0) == ("b", "-")
    assert compare_motifs(motifs[:1], top=1).is_empty()


def test_one_motif_has_no_pairs_and_identical_motifs_are_alike(spell):
    motif = spell("a", "TTGACAGT", collection="x")
    assert compare_motifs([motif], metrics="all").is_empty()
    row = compare_motifs([motif, replace(motif, collection="y")], metrics="NCOR, ssd,Jaccard")
    assert row.select("ncor", "ssd", "jaccard").row(0) == pytest.approx((1, 0, 1), abs=1e-12)
    assert row.select("collection1", "collection2", "strand", "offset").row(0) == ("x", "y", "+", 0)


def test_a_motif_shorter_than_the_least_overlap_lies_wholly_inside(spell):
    row = compare_motifs([spell("a", "CCCCGATCC"), spell("b", "GAT")], min_overlap=5)
    assert row.select("cor", "offset", "overlap").row(0) == pytest.approx((1, 4, 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "pearson"}, "unknown metric 'pearson'"),
        ({"metrics": []}, "unknown metric"),
        ({"top": 0}, "at least 1"),
        ({"pvalue": 2}, "pvalue: Input should be less than 1"),
        ({"metrics": "jaccard", "discretisation": 1000}, "choose a lower one"),
    ],
)
def test_bad_options_are_named(spell, options, message):
    with pytest.raises(InputError, match=message):
        compare_motifs([spell("a", "ACGTACGT"), spell("b", "ACGT")], **options)


def test_too_many_pairs_are_refused():
    motifs = [Motif("m", np.ones((1, 4)))] * 70_000
    with pytest.raises(InputError, match=f"limit is {compare.MAX_PAIRS:,}"):
        compare_motifs(motifs)


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.parquet"])
def test_a_table_written_in_chunks_is_the_whole_table(random_motifs, tmp_path, name):
    motifs, path = random_motifs(200), tmp_path / name
    assert write_table(compare.comparison_batches(motifs, threads=1), path) == 19_900
    expected = compare_motifs(motifs)
    if name.endswith(".tsv"):
        assert pl.read_csv(path, separator="\t", schema=expected.schema).equals(expected)
    else:
        assert pl.read_parquet(path).equals(expected)
        assert "motifarena.format_version" in pl.read_parquet_metadata(path)

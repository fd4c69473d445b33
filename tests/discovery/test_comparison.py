import polars as pl

from motifarena.discovery.comparison import compare, held_out_pairings

OUTCOMES = pl.DataFrame(
    [
        ("a", "chipseq", ["MAX"], "loci of hg38", "a.npz"),
        ("b", "chipseq", ["MYC", "MAX"], "loci of hg38", "b.npz"),
        ("c", "chipseq", ["MAX"], "loci of hg19", "c.npz"),
        ("d", "pbm", ["MYC"], "sequence", "d.npz"),
        ("e", "pbm", [], "sequence", "e.npz"),
        ("f", "pbm", ["MAX"], "", ""),
    ],
    ["experiment", "assay", "genes", "split_by", "file"],
    orient="row",
).with_columns(metric=pl.lit("auc"), learnt=7, held_out=3, message=pl.lit(""))


def test_a_part_tests_its_genes_motifs_unless_they_may_have_seen_it():
    pairs = " ".join(map("".join, held_out_pairings(OUTCOMES).rows()))
    assert pairs == "aa ab ba bb bd cc db dd ee"


def test_the_first_motif_is_set_against_known_ones_only():
    pairs = pl.DataFrame(
        [
            ("a", "db", "other", 0.9, None),
            ("a", "db", "max", 0.7, None),
            ("a", "db", "too long", None, None),
            ("a", "discovered", "b.1", 0.99, "b"),
            ("a", "discovered", "a.1", 0.8, "a"),
            ("a", "discovered", "a.2", 0.85, "a"),
            ("e", "db", "other", 0.6, None),
            ("e", "db", "max", 0.6, None),
        ],
        ["experiment", "collection", "motif", "value", "learnt_from"],
        orient="row",
    ).with_columns(se=0.01)
    motifs = pl.DataFrame({"collection": "db", "motif": ["other", "max"], "genes": [[], ["MAX"]]})
    table = compare(OUTCOMES, pairs, motifs)
    rows = table["discovered", "discovered_value", "rank", "best_motif", "own_value"].rows()
    assert table["experiment"].to_list() == list("abcdef")
    assert rows[0] == ("a.1", 0.8, 2, "other", 0.7)
    assert rows[4] == (None, None, None, "max", None)

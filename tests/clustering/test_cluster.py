from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from motifarena.clustering.cluster import MAX_MOTIFS, cluster_motifs
from motifarena.errors import InputError
from motifarena.io.motifs.read import read_motifs
from motifarena.models.motif import Motif
from motifarena.models.properties import consensus
from motifarena.models.similarity.pairs import METRICS


def partition(table, column="motif"):
    return {frozenset(rows[column]) for rows in table.partition_by("cluster")}


def layouts(rows, lengths):
    """An alignment of (id, strand, start) rows, and its mirror image."""
    placed = {name: (strand in "R-", int(start)) for name, strand, start in rows}
    span = max(start + lengths[name] for name, (_, start) in placed.items())
    return placed, {
        name: (not flip, span - start - lengths[name]) for name, (flip, start) in placed.items()
    }


@pytest.mark.parametrize("folder", [".", "oct4"])
def test_partitions_are_rsats(oracle, oracle_motifs, folder):
    keys = ("rule", "linkage", "min_cor", "min_Ncor", "min_w")
    cases = oracle(f"{folder}/clusters.tsv").partition_by(keys, as_dict=True)
    assert len(cases) == 18
    for values, expected in cases.items():
        settings = dict(
            zip(("rule", "linkage", "min_cor", "min_ncor", "min_overlap"), values, strict=True)
        )
        ours = cluster_motifs(oracle_motifs[folder][::-1], **settings)
        assert partition(ours.members) == partition(expected, "id"), settings


def test_the_defaults_give_the_papers_oct4_clusters(oracle_motifs):
    clusters = cluster_motifs(oracle_motifs["oct4"]).clusters
    assert (len(clusters), len(clusters[0].members)) == (13, 37)


def test_within_has_its_own_defaults(oracle, oracle_motifs):
    expected = oracle("clusters.tsv").filter(rule="within", linkage="average", min_cor="0.75")
    ours = cluster_motifs(oracle_motifs["."], rule="within")
    assert partition(ours.members) == partition(expected, "id")


@pytest.mark.parametrize("folder", [".", "oct4"])
def test_alignments_are_rsats(oracle, oracle_motifs, folder):
    lengths = {motif.id: len(motif) for motif in oracle_motifs[folder]}
    members = cluster_motifs(oracle_motifs[folder]).members
    for expected in oracle(f"{folder}/alignments.tsv").partition_by("cluster"):
        ours = members.filter(pl.col("motif").is_in(expected["id"].implode()))
        placed, _ = layouts(ours.select("motif", "strand", "start").rows(), lengths)
        assert placed in layouts(expected.select("id", "strand", "start").rows(), lengths)


@pytest.mark.parametrize("merge", ["sum", "mean"])
def test_root_matrices_are_rsats(oracle, oracle_motifs, merge):
    clustering = cluster_motifs(oracle_motifs["."], merge=merge)
    numbers = dict(clustering.members.select("motif", "cluster").rows())
    a_member = dict(oracle("alignments.tsv").select("cluster", "id").rows())
    roots = oracle("root_matrices.tsv").filter(operator=merge).partition_by("cluster")
    assert len(roots) == 13
    for rows in roots:
        cluster = clustering.clusters[numbers[a_member[rows["cluster"][0]]] - 1]
        ours = cluster.branches[cluster.root].matrix
        expected = rows.select(*"ACGT").cast(pl.Float64).to_numpy()
        assert (
            min(np.abs(ours - way).max() for way in (expected, expected[::-1, ::-1])) < 0.005 + 1e-9
        )


@pytest.mark.parametrize("linkage", ["average", "weighted"])
def test_jaccard_clusters_and_their_medoids(oracle, oracle_motifs, linkage):
    expected = oracle("jaccard_clusters.tsv").filter(linkage=linkage)
    members = cluster_motifs(oracle_motifs["."], metric="jaccard", linkage=linkage).members
    assert partition(members) == partition(expected, "id")
    assert set(members.filter("is_medoid")["motif"]) == set(
        expected.filter(representative="1")["id"]
    )


def test_the_count_matrices_give_the_papers_225_jaccard_clusters(shared):
    motifs = read_motifs(shared / "motifs" / "*_counts.jaspar.gz")
    assert len(motifs) == 1346
    assert len(cluster_motifs(motifs, metric="jaccard", linkage="weighted").clusters) == 225


@pytest.mark.parametrize("metric", METRICS)
def test_any_metric_separates_two_clear_groups(spell, metric):
    words = ["ATGACTCAT", "ATGACTCAC", "GTGAGTCAT", "GGGGCGGGG", "CCCCGCCCA", "AGGGCGGGG"]
    members = cluster_motifs([spell(word, word) for word in words], metric=metric).members
    assert partition(members) == {frozenset(words[:3]), frozenset(words[3:])}


def test_infinite_distances_still_give_a_tree(random_motifs):
    assert np.isfinite(cluster_motifs(random_motifs(20), metric="mi").tree.heights).all()


def test_one_strand_keeps_a_motif_from_its_reverse(spell):
    motifs = [spell("a", "AAAGGAAG"), spell("b", "CTTCCTTT")]
    assert cluster_motifs(motifs).members["strand"].to_list() == ["+", "-"]
    assert cluster_motifs(motifs, one_strand=True).members["cluster"].to_list() == [1, 2]


def test_frequencies_mix_fairly_whatever_the_counts(spell):
    rich, poor = spell("a", "GATAAGA"), spell("b", "GATAAGC")
    rich = replace(rich, matrix=rich.matrix * 10_000, has_counts=True)
    [fair] = cluster_motifs([rich, poor]).nonredundant()
    assert fair.matrix == pytest.approx((rich.frequencies + poor.frequencies) / 2)
    [summed] = cluster_motifs([rich, poor], merge="sum").nonredundant()
    assert (consensus(fair), consensus(summed)) == ("GATAAGM", "GATAAGA")


def test_ends_that_are_flat_or_that_few_members_reach_are_trimmed(spell):
    motifs = [spell(name, "NGATNAGG") for name in "abc"] + [spell("d", "NGATNAGGCN")]
    assert consensus(*cluster_motifs(motifs).nonredundant()) == "GATNAGG"
    assert len(*cluster_motifs(motifs, trim=0).nonredundant()) == 10


def test_one_motif_identical_motifs_and_a_flat_motif(spell):
    motif, flat = spell("a", "TTGACAGT"), spell("flat", "NNNNNN")
    [alone] = cluster_motifs([motif]).nonredundant()
    assert alone.matrix == pytest.approx(motif.matrix)
    copies = [replace(motif, collection=name) for name in "xyz"]
    clustering = cluster_motifs([*copies, flat], min_ncor=1, min_cor=1)
    assert clustering.members.select("cluster", "start").rows() == [(1, 0)] * 3 + [(2, 0)]
    assert [consensus(root) for root in clustering.nonredundant()] == ["TTGACAGT", "NNNNNN"]
    assert clustering.labels == ["x|a", "y|a", "z|a", "flat"]


def test_what_cannot_be_clustered_is_refused(spell):
    with pytest.raises(InputError, match="the limit is 30,000"):
        cluster_motifs([Motif(str(number), np.ones((1, 4))) for number in range(MAX_MOTIFS + 1)])
    with pytest.raises(InputError, match="the ID a comes 2 times"):
        cluster_motifs([spell("a", "ACGT")] * 2)
    with pytest.raises(InputError, match="no motifs"):
        cluster_motifs([])
    with pytest.raises(InputError, match=r"^min_jaccard applies only"):
        cluster_motifs([spell("a", "ACGT")], min_jaccard=0.1)

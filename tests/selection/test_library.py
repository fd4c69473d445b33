from itertools import combinations

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from motifarena import Results, read_motifs
from motifarena.selection.library import _fewest, library_motifs
from motifarena.selection.stage import write_analyses
from motifarena.study.stages.selection import SelectionSettings


def test_an_unrelated_winner_gives_way_to_the_genes_own_family(retold):
    library = retold(library_rule="family").table("library")
    assert dict(library["gene", "motif"].rows()) == {
        "CTCF": "ctcf",
        "ELK1": "elk1",
        "ETS1": "ets1",
        "MAX": "max",
        "RAD21": "ctcf",
        "SRF": "srf",
    }
    assert library.filter("replaced")["gene", "winner_motif"].rows() == [("SRF", "elk1")]


def test_the_papers_rule_keeps_the_winner(retold):
    library = retold(library_rule="paper").table("library")
    assert library.filter(gene="SRF")["motif", "replaced"].rows() == [("elk1", False)]


def test_the_file_holds_each_motif_once_with_the_genes_it_serves(retold):
    told = retold(library_rule="family")
    written = read_motifs(told.folder / "library.meme")
    assert [motif.name for motif in written] == ["CTCF,RAD21", "ELK1", "ETS1", "MAX", "SRF"]
    (original,) = (motif for motif in told.motifs() if motif.id == "ctcf")
    assert np.allclose(written[0].frequencies, original.frequencies, atol=1e-6)


def test_an_id_from_two_collections_stays_distinct(told):
    table = pl.DataFrame({"gene": ["A", "B"], "collection": ["one", "two"], "motif": "elk1"})
    assert [motif.id for motif in library_motifs(table, told.motifs())] == ["one:elk1", "two:elk1"]


def test_the_smallest_library_shares_motifs_but_not_across_families(retold):
    results = retold(library_rule="family", margins=(0.01, 0, 0.1))
    sizes = results.table("smallest_library").group_by("margin").agg(pl.col("motif").n_unique())
    assert dict(sizes.rows()) == {0: 5, 0.01: 4, 0.1: 4}
    written = read_motifs(results.folder / "smallest_library.meme")
    assert {motif.id: motif.name for motif in written}["ets1"] == "ELK1,ETS1"


def test_no_gene_loses_more_than_the_margin_in_any_assay(random_study, long_table, tmp_path):
    keys = ["gene", "collection", "motif"]
    write_analyses(random_study, tmp_path, SelectionSettings(library_rule="family"))
    random_study = Results(tmp_path)
    means = long_table.filter("passing").group_by(*keys, "assay").agg(pl.col("value").mean())
    full = means.join(random_study.table("library"), on=keys, how="semi")
    smallest = random_study.table("smallest_library")
    checked = (
        smallest.join(means, on=keys)
        .join(full, on=["gene", "assay"])
        .group_by("margin", "gene", "loss")
        .agg(worst=(pl.col("value_right") - pl.col("value")).max())
    )
    assert len(checked) == 3 * full["gene"].n_unique()
    assert np.allclose(checked["loss"], checked["worst"])
    assert (checked["loss"] <= checked["margin"]).all()


@given(st.lists(st.sets(st.integers(0, 6), min_size=1, max_size=3), max_size=9))
def test_the_cover_is_as_small_as_brute_force_finds(sets):
    def covers(columns):
        return all(allowed & set(columns) for allowed in sets)

    found = _fewest([np.array(sorted(allowed)) for allowed in sets], np.zeros(7))
    least = next(size for size in range(8) if any(map(covers, combinations(range(7), size))))
    assert covers(found.tolist())
    assert len(found) == least


def test_a_search_cut_short_still_covers_every_gene(monkeypatch):
    monkeypatch.setattr("motifarena.selection.library.MAX_NODES", 1)
    # The lines of a 3 × 3 × 3 affine space: a cover that is famously slow to prove smallest.
    points = np.indices((3, 3, 3)).reshape(3, -1).T
    triples = map(np.array, combinations(range(27), 3))
    lines = [triple for triple in triples if not (points[triple].sum(axis=0) % 3).any()]
    found = _fewest(lines, np.zeros(27))
    assert all(np.isin(line, found).any() for line in lines)
    assert 18 <= len(found) < 27

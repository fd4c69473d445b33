"""The settings of motif comparison and clustering."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from motifarena.models.similarity.settings import AnyCase, SimilaritySettings

MetricName = Literal[
    "ncor", "cor", "nicor", "icor", "nlogocor", "logocor", "logodp", "ssd", "sw", "nsw",
    "deucl", "ndeucl", "nseucl", "mi", "jaccard",
]  # fmt: skip

TABLES = ("clusters", "summary", "branches", "coverage", "families", "sweep", "performance")
FILES = (
    *(f"{name}{suffix}" for name in TABLES for suffix in (".tsv", ".parquet")),
    "heatmap.parquet",
    "nonredundant.meme",
    "representatives.meme",
    "branches.transfac",
    "tree.nwk",
    "clusters.nwk",
    "report.html",
)

DEFAULT_MINIMA = {
    "between": {"cor": 0.6, "ncor": 0.4, "overlap": 5.0},
    "within": {"cor": 0.75, "ncor": 0.55, "overlap": 5.0},
    "jaccard": {"jaccard": 0.05},
}


class ClusteringSettings(SimilaritySettings):
    """Group similar motifs, and find each group's best performer."""

    metric: Annotated[MetricName, AnyCase] = "ncor"
    """What the tree is built on."""
    linkage: Annotated[Literal["average", "weighted", "complete", "single"], AnyCase] = "average"
    """How far apart two groups are; `average` is UPGMA and `weighted` is WPGMA."""
    rule: Annotated[Literal["between", "within"], AnyCase] = "between"
    """Which pairs must reach the minima: those `between` a branch's halves, or all `within` it."""
    min_cor: float | None = Field(None, ge=-1, le=1)
    """A cluster's least correlation: 0.6 `between`, 0.75 `within`, none with `jaccard`."""
    min_ncor: float | None = Field(None, ge=-1, le=1)
    """A cluster's least Ncor: 0.4 `between`, 0.55 `within`, none with `jaccard`."""
    min_overlap: float | None = Field(None, ge=0)
    """A cluster's least overlap in positions: 5, and none with `jaccard`."""
    min_jaccard: float | None = Field(None, ge=0, lt=1)
    """With the metric `jaccard`, groups merge while more similar than this: 0.05."""
    merge: Annotated[Literal["frequencies", "sum", "mean"], AnyCase] = "frequencies"
    """A branch's matrix: its members' mean `frequencies`, or the `sum` or `mean` of counts."""
    trim: float = Field(0.25, ge=0, le=2)
    """The ends of a non-redundant motif are dropped while they hold fewer bits than this."""

    @model_validator(mode="after")
    def check_jaccard(self) -> Self:
        if self.min_jaccard is not None and self.metric != "jaccard":
            raise ValueError("min_jaccard applies only when the metric is jaccard")
        return self

    @property
    def minima(self) -> dict[str, float]:
        """The thresholds in force, by metric."""
        defaults = DEFAULT_MINIMA["jaccard" if self.metric == "jaccard" else self.rule]
        given = {
            "cor": self.min_cor,
            "ncor": self.min_ncor,
            "overlap": self.min_overlap,
            "jaccard": self.min_jaccard,
        }
        return defaults | {name: value for name, value in given.items() if value is not None}

"""What metrics are called in sentences and headings."""

_NAMES = {
    "auc": "AUC",
    "auprc": "AUPRC",
    "auc_best_hit": "best-hit AUC",
    "auc_brightest": "brightest-probe AUC",
    "auc_dinucleotide": "AUC against shuffles",
    "auc_gc_matched": "GC-matched AUC",
    "pearson": "Pearson’s r",
    "pearson_8mer": "8-mer r",
    "pearson_best_hit": "best-hit r",
    "pseudo_roc": "pseudo-ROC",
    "spearman": "Spearman’s r",
    "site_centrality": "centrality",
}


def metric_name(metric: str) -> str:
    """As it stands inside a sentence."""
    if metric.startswith("auc_top"):
        return f"top-{metric.removeprefix('auc_top')}% AUC"
    return _NAMES.get(metric, metric.replace("_", " "))


def metric_title(metric: str) -> str:
    name = metric_name(metric)
    return name[:1].upper() + name[1:]

"""Gene symbols for UniProt's five-letter entry names, which HOCOMOCO used up to version 11."""

import re

_SHORTENED_FAMILIES = [
    (r"AP2([A-E])", r"TFAP2\1"),
    (r"ARI(\d[A-C])", r"ARID\1"),
    (r"BARH(\d)", r"BARHL\1"),
    (r"BC11([AB])", r"BCL11\1"),
    (r"BH([AE]\d\d)", r"BHLH\1"),
    (r"COE(\d)", r"EBF\1"),
    (r"COT(\d)", r"NR2F\1"),
    (r"CR3L(\d)", r"CREB3L\1"),
    (r"HEN(\d)", r"NHLH\1"),
    (r"HME(\d)", r"EN\1"),
    (r"HX([A-D]\d+)", r"HOX\1"),
    (r"NDF(\d)", r"NEUROD\1"),
    (r"NF2L(\d)", r"NFE2L\1"),
    (r"NFAC(\d)", r"NFATC\1"),
    (r"NGN(\d)", r"NEUROG\1"),
    (r"NKX(\d)(\d)", r"NKX\1-\2"),
    (r"ONEC(\d)", r"ONECUT\1"),
    (r"P([567]3)", r"TP\1"),
    (r"PHX2([AB])", r"PHOX2\1"),
    (r"PKNX(\d)", r"PKNOX\1"),
    (r"PLAL(\d)", r"PLAGL\1"),
    (r"PO?(\dF\d[AB]?)", r"POU\1"),
    (r"PRD(\d\d)", r"PRDM\1"),
    (r"RHXF(\d)", r"RHOXF\1"),
    (r"SMCA(\d)", r"SMARCA\1"),
    (r"SRBP(\d)", r"SREBF\1"),
    (r"STA5([AB])", r"STAT5\1"),
    (r"TF7L(\d)", r"TCF7L\1"),
    (r"TH([AB])", r"THR\1"),
    (r"THA(\d\d)", r"THAP\1"),
    (r"TWST(\d)", r"TWIST\1"),
    (r"TYY(\d)", r"YY\1"),
    (r"ZBT(\d\w)", r"ZBTB\1"),
    (r"ZEP(\d)", r"HIVEP\1"),
    (r"ZKSC(\d)", r"ZKSCAN\1"),
    (r"ZN?(\d{3}[A-C]?)", r"ZNF\1"),
    (r"ZSCA?(\d+)", r"ZSCAN\1"),
]
_RULES = [(re.compile(pattern), gene) for pattern, gene in _SHORTENED_FAMILIES]
_ANY_RULE = re.compile("|".join(pattern for pattern, _ in _SHORTENED_FAMILIES))

_OTHERS = {
    "ANDR": "AR",
    "ATF6A": "ATF6",
    "BRAC": "TBXT",
    "BSH": "BSX",
    "ERR1": "ESRRA",
    "ERR2": "ESRRB",
    "ERR3": "ESRRG",
    "EVI1": "MECOM",
    "GCR": "NR3C1",
    "HMBX1": "HMBOX1",
    "HNF6": "ONECUT1",
    "HTF4": "TCF12",
    "ITF2": "TCF4",
    "KAISO": "ZBTB33",
    "MCR": "NR3C2",
    "MGAP": "MGA",
    "MLXPL": "MLXIPL",
    "MYBA": "MYBL1",
    "MYBB": "MYBL2",
    "OZF": "ZNF146",
    "PEBB": "CBFB",
    "PIT1": "POU1F1",
    "PRGR": "PGR",
    "RORG": "RORC",
    "RX": "RAX",
    "STF1": "NR5A1",
    "SUH": "RBPJ",
    "TF2LX": "TGIF2LX",
    "TF65": "RELA",
    "TFE2": "TCF3",
    "UBIP1": "UBP1",
    "UNC4": "UNCX",
    "Z324A": "ZNF324",
    "ZF64A": "ZFP64",
}


def gene_symbol(entry_name: str) -> str:
    """`PO5F1` is POU5F1. Most entry names are their gene's symbol already."""
    if entry_name in _OTHERS or not _ANY_RULE.fullmatch(entry_name):
        return _OTHERS.get(entry_name, entry_name)
    matches = ((pattern.fullmatch(entry_name), gene) for pattern, gene in _RULES)
    return next(match.expand(gene) for match, gene in matches if match)

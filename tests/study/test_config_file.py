import pytest

from motifarena import InputError
from motifarena.study.config import Config
from motifarena.study.config_file import ConfigFile
from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.schema import generated_files

LEAST = "motifs: {a: a.meme}\nexperiments: e.tsv\n"


def read(tmp_path, text):
    (tmp_path / "c.yaml").write_text(text, newline="")
    return ConfigFile.read(tmp_path / "c.yaml").config()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEAST + "chipseq:\n  width: 9\n  top_peak: 5", "5: unknown key 'chipseq.top_peak': did"),
        (LEAST + "clustering: {zzz: 1}", "3: unknown key 'clustering.zzz': the keys are"),
        (LEAST + "selex:\n  top_fractions: [0.1, 10]", "4: selex.top_fractions: .*it is 10"),
        (LEAST + "chipseq: {shifts: [0]}", "3: chipseq.shifts: a shift of 0"),
        (LEAST + "results: 'r{1}'", "3: results: cannot hold"),
        (LEAST + "motifs: {b: b.meme}", "3: motifs is given twice: it is on line 1"),
        (LEAST + "genomes:\n  007: g.fa", "4: put 007 in quotes"),
        (LEAST + "seed: [1\nresults: r", "4: is not valid YAML"),
        (LEAST + "pbm:\n\tprobe_length: 3", "4: is not valid YAML"),
        ("motifs: a.meme\nexperiments: e.tsv", "1: motifs must hold `name: value` lines"),
        ("Motifs: {a: b}\nexperiments: e.tsv", "1: unknown key 'Motifs': did you mean 'motifs'"),
        ("motifs: {a: b}", " the key 'experiments' is missing"),
        ("", " is no config"),
    ],
)
def test_a_problem_has_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"c\.yaml:{message}"):
        read(tmp_path, text)


def test_a_config_as_windows_saves_it(tmp_path):
    assert read(tmp_path, "\ufeff" + LEAST.replace("\n", "\r\n")) == read(tmp_path, LEAST)


def test_a_year_may_name_a_collection(tmp_path):
    config = read(tmp_path, "motifs: {2024: [a, b]}\nexperiments: e")
    assert config.motifs == {"2024": ["a", "b"]}


@pytest.mark.parametrize(("section", "on"), [("", True), ("{}", True), ("false", False)])
def test_a_stage_is_on_when_present_and_stays_so_when_stored(tmp_path, section, on):
    config = read(tmp_path, f"{LEAST}clustering: {section}")
    assert (config.clustering is not None, config.forest) == (on, None)
    assert Config.model_validate(config.as_dict()) == config


def test_the_presets_are_valid():
    presets = sorted((WORKFLOW_HOME / "config").glob("*.yaml"))
    assert [ConfigFile.read(path).config().chipseq.min_peaks for path in presets] == [
        100,
        100,
        5000,
    ]


def test_the_schema_and_the_reference_are_current():
    for path, text in generated_files().items():
        assert path.read_text() == text, "run python -m motifarena.study.schema"

from motifarena.study.job import Job

RESULTS = study.results
WORK, LOGS, BENCHMARKS = RESULTS / "work", RESULTS / "logs", RESULTS / "benchmarks"

# A work file's name ends in a digest of its settings, so those of other settings stay beside it.
NAME = r"[\w-]+"


wildcard_constraints:
    assay=r"\w+",
    batch=NAME,
    collection=NAME,
    dataset=NAME,
    genome=NAME,
    digest="[0-9a-f]{10}",


def command(wildcards, threads):
    """Taking `threads` tells Snakemake that another Python is no reason to run again."""
    return MOTIFARENA


def results(*names):
    """Outputs in the results. Each stays whole until its successor is complete."""
    return [update(path) for path in study.declare(*names)]


def tables(*names):
    return [f"{name}.parquet" for name in names]


def stored(*names):
    return [RESULTS / name for name in names]


def settings_and_files(pattern):
    """A job's settings file, with the user's files and the work folders that it names."""

    def inputs(wildcards):
        job = Job.load(str(pattern).format(**wildcards))
        return {
            "settings": job.settings_file,
            "files": job.inputs,
            "genomes": job.indexes,
            "reads": [*job.folders, *job.called.values()],
        }

    return unpack(inputs)


def files_of(job):
    """Through a function, since a user's file name may look like a wildcard."""
    return lambda wildcards: job.inputs + job.indexes


def after_checkpoint(plan, checkpoint, jobs):
    """A gathering rule's inputs. With `unpack`, a dry run would not know their names."""

    def named(name):
        return lambda _: plan.inputs(getattr(checkpoints, checkpoint).get)[name]

    return {name: named(name) for name in (jobs, "settings")}


def shards_of(planned):
    jobs = (job for each in planned.batches for job in (*each.tiles, *each.model_tiles))
    return [f"{job.path}.parquet" for job in jobs]


def first_tables(planned):
    by_assay = [
        f"{table}/assay={assay}/{table}.parquet"
        for table in ("pairs", "evidence")
        for assay in dict.fromkeys(batch.assay for batch in planned.batches)
    ]
    return [*tables("motifs", "experiments", "genes", "model_failures"), *by_assay]


def planned_job(pattern, wildcards):
    return study.jobs[f"work/{pattern.format(**wildcards)}"]


def work_of(pattern, **keys):
    """The earlier jobs' folders that a job's settings name."""

    def inputs(wildcards):
        settings = Job.load(str(pattern).format(**wildcards)).settings
        return {
            name: [RESULTS / settings[key]] if settings[key] else []
            for name, key in keys.items()
        }

    return unpack(inputs)

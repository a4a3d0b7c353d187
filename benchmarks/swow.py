"""Loading association norms at their real size, and the thesis' methods on them."""

import json

import numpy as np

PARTICIPANT_ROWS = 1_228_200
R123_ROWS = 1_389_711


def run(bench):
    assert bench.db
    for what, write, target in (
        ("a generated 1.2M-row participant file", write_participants, "<= 90 s, < 2 GB"),
        ("a generated 1.4M-row strength table", write_strengths, ""),
    ):
        write(bench.scratch / "norms.csv")
        load(bench, what, bench.scratch / "norms.csv", target)
    if bench.swow:
        load(bench, "SWOW-EN R1", bench.swow, "12,217 cues, 1,190,891 responses, <= 30 s")
        bench.warm_up("mf")
        thesis = "each within 2 of 64.4 / 88.6 / 83.4 / 77.5 / 85.8 / 80.7, <= 20 s"
        bench.report_training("mf --preset thesis, SWOW R1", thesis, "mf", "--graph", "swow", "--preset", "thesis")
        bench.report_training("mf, SWOW R1", "", "mf", "--graph", "swow")
        bench.report_training("rw, SWOW R1", "mean >= 78", "rw", "--graph", "swow")


def load(bench, what, path, target):
    run = bench.command("ingest", "swow", path, "--name", "bench_norms", "--json")
    counts = json.loads(run.output)[0]["report"]
    size = ", ".join(f"{counts[name]:,} {name}" for name in ("cues", "associations", "responses"))
    bench.report(f"ingest {what}, command", f"{size}; {run.seconds:.1f} s, {run.gigabytes:.1f} GB", target)
    bench.db.remove_source("bench_norms")


def responses(cues, random):
    """Each cue has favourites of its own, and common words answer many cues, about as in SWOW."""
    rank = random.zipf(1.35, len(cues)) % 5000
    return (((cues * 7919 + rank * 104_729) % 100_003 / 100_003) ** 4 * 130_000).astype(int)


def write_participants(path):
    random, cues = np.random.default_rng(0), np.arange(PARTICIPANT_ROWS) // 100
    rows = zip(cues, *(responses(cues, random) for _ in range(3)), strict=True)
    with path.open("w") as file:
        names = "id participantID age gender nativeLanguage country education created_at cue R1 R2 R3"
        file.write('"",' + ",".join(f'"{name}"' for name in names.split()) + "\n")
        for n, (cue, first, second, third) in enumerate(rows):
            person = f'"{n}",{n},{n // 14},30,"Fe","United States","United States",NA,"2011-08-12 02:19:38"'
            file.write(
                f'{person},"word{cue}","word{first}","word{second}",' + (f'"word{third}"\n' if n % 9 else "NA\n")
            )


def write_strengths(path):
    random, cues = np.random.default_rng(0), np.arange(R123_ROWS) // 114
    answers = (random.random(R123_ROWS) ** 4 * 130_000).astype(int)
    with path.open("w") as file:
        file.write("cue\tresponse\tR123\tN\tR123.Strength\n")
        file.writelines(
            f"word{cue}\tword{answer}\t2\t300\t0.00666\n" for cue, answer in zip(cues, answers, strict=True)
        )

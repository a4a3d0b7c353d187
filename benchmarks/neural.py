"""SME on word similarity."""

import kgembed


def run(bench):
    runs = [
        ("SME linear, 60k words", bench.thesis_vocabulary, "mean >= 52 in <= 120 s"),
        ("SME bilinear, 60k words", [*bench.thesis_vocabulary, "--bilinear"], ""),
        ("SME linear, all WordNet", [], ""),
    ]
    if bench.swow:
        runs.append(("SME linear, SWOW R1", ["--graph", "swow"], "mean >= 74"))
    for what, arguments, target in runs:
        model, command = bench.train("bench_sme", "sme", "--device", "cpu", *arguments)
        men = kgembed.evaluate.similarity(model, bench.data / "similarity/original/MEN_dataset_lemma_form.test")[0]
        bench.report(
            what, f"{bench.six_sets(model)[1]}, MEN test {100 * men.value:.1f}; {cost(model, command)}", target
        )


def cost(model, command):
    return f"{command.seconds:.0f} s ({model.seconds:.0f} s training), {command.gigabytes:.1f} GB"

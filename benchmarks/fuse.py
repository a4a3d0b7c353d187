"""fuse, from WordNet alone and with SWOW."""

import kgembed


def run(bench):
    bench.warm_up("fuse")
    runs = [("wordnet", "balanced", "mean >= 75, SimLex >= 66, MEN >= 78, <= 2 min, < 5 GB")]
    if bench.swow:
        runs.append(("wordnet,swow", "balanced", "mean >= 82.5, SimLex >= 75, MEN >= 86, <= 3 min"))
        runs.append(("wordnet,swow", "similarity", "SimLex 78"))
    men_test = bench.data / "similarity" / "original" / "MEN_dataset_lemma_form.test"
    for graph, favour, target in runs:
        model = bench.report_training(f"fuse, {graph}, {favour}", target, "fuse", "--graph", graph, "--favour", favour)
        (score,) = kgembed.evaluate.similarity(model, men_test)
        bench.report("on MEN's 1,000 test pairs", f"{100 * score.value:.1f}")

"""The Katz factorisation beside ProNE."""


def run(bench):
    out = bench.scratch / "prone.npz"
    peer = bench.peer("prone", ["nodevectors==0.1.23", "setuptools"], bench.word_graph_file, out, 300)
    seconds, (_, scores) = float(peer.output.split()[-1]), bench.six_sets(bench.peer_model(out))
    bench.report("ProNE, all WordNet", f"{scores}; {seconds:.1f} s, {peer.gigabytes:.1f} GB")
    bench.warm_up("mf")
    bench.report_training("mf, all WordNet", f"mean >= 58, <= {seconds:.1f} s, < 4 GB", "mf")
    quick = ("--entries", 400, "--iterations", 1)
    bench.report_training("mf --entries 400 --iterations 1", f"ProNE's score, <= {seconds / 2:.1f} s", "mf", *quick)
    bench.report_training("mf --preset thesis, 60k words", "", "mf", "--preset", "thesis", *bench.thesis_vocabulary)

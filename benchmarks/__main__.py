import sys

from benchmarks import app, corners, engine, large, marking, mnist, refusals, results, training

BENCHMARKS = [
    *(
        app.playing,
        app.many_classes,
        app.views,
        app.first_paint,
        app.keys,
        app.paused,
        app.classroom,
        app.slow_link,
    ),
    *(engine.loading, engine.solvers, engine.experiments, engine.seeking),
    *(refusals.clean_loading, refusals.refusals),
    *(training.fit, training.fit_uncompiled, training.fit_digits, training.fit_batch),
    *(training.fit_own_rule, large.fit_text, large.fit_mnist, large.whole_runs, large.playing_text),
    *(corners.corners, results.figures, results.history),
    *(mnist.mnist_memory, mnist.mnist_app),
    *(marking.marking, marking.checking, marking.checking_files),
]

known = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"There is no benchmark {min(unknown)}. Use: {' '.join(known)}")
print("| Benchmark | What | Measured | Target | Met |\n|---|---|---|---|---|")
for name, benchmark in known.items():
    if name in sys.argv[1:] or not sys.argv[1:]:
        for row in benchmark():
            met = {True: "yes", False: "**no**", None: ""}[row.met]
            print(f"| `{name}` | {row.what} | {row.measured} | {row.target} | {met} |", flush=True)

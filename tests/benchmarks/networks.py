"""The networks' accuracy, the mlp's speed beside scikit-learn's, and what debug mode costs.

Run it with a Python that has scikit-learn, after a release build. All times are CPU times on one thread.
"""

import argparse
import json
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from measure import PROGRAM, ROOT, Command, Targets, best, best_of, machine, run
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

EXAMPLES = ROOT / "resources" / "examples"
DIGITS = EXAMPLES / "digits.csv"
REPEATS = 3
EPOCHS = 50
CNN = ["--model", "cnn", "--image", "8x8"]


def foldsight(*arguments: str | int | Path) -> Command:
    return [PROGRAM, *arguments, "--threads", 1, "--json"]


def accuracy(targets: Targets) -> None:
    for name, options, target in (("mlp", ["--model", "mlp"], 97), ("cnn", CNN, 98)):
        metrics = json.loads(run(foldsight("cv", DIGITS, *options)).output)["metrics"]
        targets.at_least(f"{name}, five-fold accuracy on digits in percent", 100 * metrics["accuracy"], target)


def peer_seconds(layers: tuple[int, ...], batch: int) -> float:
    """Of fitting alone, in float32, which is the faster of scikit-learn's two types."""
    table = np.loadtxt(DIGITS, delimiter=",", skiprows=1, dtype=np.float32)
    features, labels = StandardScaler().fit_transform(table[:, :-1]), table[:, -1].astype(int)
    peer = MLPClassifier(layers, batch_size=batch, max_iter=EPOCHS, n_iter_no_change=EPOCHS, random_state=0)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        start = time.process_time()
        peer.fit(features, labels)
        return time.process_time() - start


def speed(targets: Targets, scratch: Path) -> None:
    """Ours is the whole command, with starting, reading and saving, and with dropout, which the peer lacks."""
    for layers, batch in (((128, 64), 32), ((128, 64), 200), ((100,), 200), ((256, 128), 64)):
        sizes = ",".join(map(str, layers))
        options = ["--model", "mlp", "--param", f"layers={sizes}", "--param", f"batch_size={batch}"]
        ours = best_of(REPEATS, foldsight("train", DIGITS, *options, "--rounds", EPOCHS, "--out", scratch / "model"))
        peer = min(peer_seconds(layers, batch) for _ in range(REPEATS))
        name = f"layers {sizes}, batch {batch}: MLPClassifier's {peer:.2f} s over mlp's {ours.cpu:.2f} s"
        targets.at_least(name, peer / ours.cpu, 2)


def write_large_table(path: Path) -> Path:
    random = np.random.default_rng(0)
    features = random.normal(size=(20_000, 20))
    labels = features[:, 0] * features[:, 1] + np.sin(features[:, 2]) + random.normal(size=len(features))
    np.savetxt(path, np.column_stack([labels, features]), fmt="%.5f", delimiter=",")
    return path


def debug_cost(targets: Targets, scratch: Path) -> None:
    cases: list[tuple[str, Command, float]] = [
        ("mlp on digits", [DIGITS, "--model", "mlp"], 2.5),
        ("cnn on digits", [DIGITS, *CNN, "--rounds", 5], 2.5),
        ("xgboost on digits", [DIGITS], 1.1),
        ("xgboost on 20,000 x 20", [write_large_table(scratch / "large.csv")], 1.1),
        ("cost on the example log", [EXAMPLES / "matmul_cpu.json.gz"], 1.1),
    ]
    for name, options, target in cases:
        command = foldsight("cv", *options, "--folds", 2)
        pairs = [(run(command), run([*command, "--debug"])) for _ in range(REPEATS)]
        plain, checked = (best(runs).cpu for runs in zip(*pairs, strict=True))
        targets.at_most(f"{name}: {checked:.2f} s with --debug over {plain:.2f} s", checked / plain, target)


def package_cost(targets: Targets, program: Path) -> None:
    for name, options in (("mlp", ["--model", "mlp"]), ("cnn", [*CNN, "--rounds", "10"])):
        command = foldsight("cv", DIGITS, *options, "--folds", 2)
        pairs = [(run(command), run([program, *command[1:]])) for _ in range(REPEATS)]
        native, packaged = (best(runs).cpu for runs in zip(*pairs, strict=True))
        targets.at_most(f"{name}: the package's {packaged:.2f} s over {native:.2f} s", packaged / native, 1.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--package", type=Path, help="the packaged foldsight, to time beside this build")
    package = parser.parse_args().package
    print(machine())
    targets = Targets()
    if package:
        package_cost(targets, package)
    accuracy(targets)
    with tempfile.TemporaryDirectory() as scratch:
        speed(targets, Path(scratch))
        debug_cost(targets, Path(scratch))
    targets.finish()


if __name__ == "__main__":
    main()

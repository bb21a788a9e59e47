"""The CPU time of one round of the model `akg`, recall included, against a bare round of XGBoost on the same trials.

Needs Python's xgboost, of the version that Foldsight was built with.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import xgboost as xgb
from measure import PROGRAM, Targets, machine, run
from numpy.typing import NDArray

KNOBS = 7  # As many as AKG's convolutions have.
ROUNDS = 200
PARAMETERS = {
    "objective": "rank:pairwise",
    "max_depth": 6,
    "eta": 0.3,
    "gamma": 1e-4,
    "tree_method": "hist",
    "nthread": 1,
    "disable_default_eval_metric": 1,
    "verbosity": 0,
    "lambdarank_pair_method": "mean",
    "lambdarank_num_pair_per_sample": 1,
    "lambdarank_normalization": 0,
    "lambdarank_score_normalization": 0,
}


def made_up_trials(count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    rng = np.random.default_rng(0)
    levels = rng.integers(0, 8, (count, KNOBS))
    costs = 1 + np.abs(levels[:, :3].sum(axis=1) - 9) + ((levels[:, 3:] - 3) ** 2).mean(axis=1)
    return np.exp2(levels, dtype=np.float64), costs * rng.lognormal(0, 0.05, count)


def bare_round(knobs: NDArray[np.float64], costs: NDArray[np.float64]) -> float:
    matrix = xgb.QuantileDMatrix(knobs, costs.min() / costs, group=[len(costs)], nthread=1)
    booster = xgb.Booster(PARAMETERS, [matrix])
    booster.update(matrix, 0)
    start = time.process_time()
    for done in range(1, ROUNDS + 1):
        booster.update(matrix, done)
    return (time.process_time() - start) / ROUNDS


def training_time(program: Path, table: Path, rounds: int) -> float:
    options: list[str | int] = ["--rounds", rounds, "--param", f"early_stopping_rounds={rounds}", "--threads", 1]
    usage = run([program, "train", table, "--cost", "cost", "--model", "akg", *options, "--json"])
    if json.loads(usage.output)["rounds_run"] != rounds:
        raise RuntimeError("Training stopped early.")
    return usage.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()

    knobs, costs = made_up_trials(options.trials)
    bare, short, long = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "trials.csv"
        header = ",".join([*(f"knob{index}" for index in range(KNOBS)), "cost"])
        np.savetxt(table, np.column_stack([knobs, costs]), fmt="%.9g", delimiter=",", header=header, comments="")
        for _ in range(options.repeats):
            bare.append(bare_round(knobs, costs))
            short.append(training_time(options.program, table, 1))
            long.append(training_time(options.program, table, 1 + ROUNDS))
    ours = (min(long) - min(short)) / ROUNDS  # The difference leaves out starting and reading.

    print(f"{machine()}, XGBoost {xgb.__version__}, {options.trials} trials")
    print(f"CPU time of a round: akg {1000 * ours:.2f} ms, XGBoost alone {1000 * min(bare):.2f} ms")
    targets = Targets()
    targets.at_most("akg / XGBoost alone", ours / min(bare), 1.3)
    targets.finish()


if __name__ == "__main__":
    main()

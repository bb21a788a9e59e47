"""Held-out coverage and width of 90% prediction intervals, on real tables and on generated noise.

Each width is set against the narrowest constant width that would have covered as many of the same held-out rows, which
is found in hindsight and so favours the constant. Needs numpy and pandas.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from measure import PROGRAM, ROOT, Targets, run

ROWS = 3000

# The noise's standard deviation, from the features and the true mean.
NOISES: dict[str, Callable[[pd.DataFrame, pd.Series], pd.Series]] = {
    "even": lambda x, _: 2 + 0 * x.a,
    "grows with the target": lambda _, mean: mean**2 / 150,
    "grows with a feature": lambda x, _: 0.3 + 5 * x.d**2,
    "one noisy category": lambda x, _: 1 + 4.0 * (x.site == "north"),
}


def generate(noise: str, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((ROWS, 5)), columns=list("abcde"))
    table["site"] = random.choice(["north", "east", "south", "west"], ROWS)
    mean = 5 + 10 * np.sin(np.pi * table.a * table.b) + 15 * table.c
    table["target"] = mean + NOISES[noise](table, mean) * random.normal(size=ROWS)
    return table


def cross_validate(program: Path, model: str, table: pd.DataFrame, seed: int) -> tuple[float, float]:
    """The coverage in percent, and the mean width over the constant width."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "table.csv"
        table.to_csv(path, index=False)
        settings = ["--kind", "regression", "--model", model, "--interval", "0.9"]
        run([program, "cv", path, *settings, "--seed", seed, "--out", scratch])
        rows = pd.read_csv(Path(scratch) / "rows.csv")
    coverage = rows.truth.between(rows.low, rows.high).mean()
    constant = 2 * (rows.truth - rows.prediction).abs().quantile(coverage)
    return 100 * coverage, (rows.high - rows.low).mean() / constant


def report(program: Path, model: str, name: str, by_seed: Sequence[pd.DataFrame]) -> tuple[float, float]:
    coverage, ratio = np.mean([cross_validate(program, model, table, seed) for seed, table in enumerate(by_seed)], 0)
    print(f"{model}, {name}: coverage {coverage:.1f}%, width {ratio:.2f} of the constant", flush=True)
    return coverage, ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, help="more CSV files; the last column but `fold` is the target")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--models", nargs="+", default=["xgboost", "linear"])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    paths = [ROOT / "resources" / "examples" / "diabetes.csv", *arguments.tables]
    tables = {path.name: pd.read_csv(path).drop(columns="fold", errors="ignore") for path in paths}
    targets = Targets()
    for model in arguments.models:
        real = [report(arguments.program, model, name, [table] * arguments.seeds) for name, table in tables.items()]
        coverage = sum(own for own, _ in real) / len(real)
        targets.at_least(f"{model}, mean coverage of the tables", coverage, 88)
        targets.at_most(f"{model}, mean coverage of the tables", coverage, 92)
        for noise in NOISES:
            generated = [generate(noise, seed) for seed in range(arguments.seeds)]
            _, ratio = report(arguments.program, model, f"noise: {noise}", generated)
            targets.at_most("  width over the constant", ratio, 1.02 if noise == "even" else 1)
    targets.finish()


if __name__ == "__main__":
    main()

"""Whole processes of `cv` and `sweep` beside their peers, and on more threads or ranks beside one.

Usage: python tests/benchmarks/cross_validation.py [PART...] [--small]

Run it on an idle machine, after a release build, with a Python that has xgboost, scikit-learn, pandas and pyarrow. It
prints Markdown tables, and ends with status 1 if a target is missed or the predictions differ.
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from array import array
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from cross_validation_peers import FOLDS, GRID
from measure import PROGRAM, Command, Targets, Usage, best, machine, run

BUILD = PROGRAM.parents[1]
PEERS = Path(__file__).with_name("cross_validation_peers.py")
THREADS = len(os.sched_getaffinity(0))
# XGBoost takes no more threads than OpenMP's variables allow.
ENVIRONMENT = {"OMP_NUM_THREADS": str(THREADS)}
MPIRUN = [
    "mpirun",
    *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
    *["--oversubscribe", "--bind-to", "none"],
    # Shared memory only, so that Open MPI looks for no network.
    *["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"],
]


@dataclass(frozen=True)
class Case:
    rows: int
    width: int
    rounds: int
    runs: int = 1
    lead: float = 0  # The target for scikit-learn's time over ours.

    def __str__(self) -> str:
        return f"{self.rows:,} × {self.width}, {self.rounds} rounds"


SPEED = [Case(600, 30, 100, 7, 2), Case(5_000, 20, 100, 7, 1.8), Case(100_000, 50, 50, 3, 1.8)]
CASES = {
    "speed": SPEED,
    "large": [Case(1_000_000, 50, 5, 2, 1.6)],
    "wide": [Case(300, 5_000, 10)],
    "sweep": [Case(100_000, 50, 25, 1, 2)],
    "fold": [Case(500_000, 50, 50, 2)],
    "auto": [Case(100_000, 30, 100)],
    "ranks": [Case(100_000, 50, 100, 3)],
}
ROLES: Command = ["--target", "y", "--fold-column", "fold"]


class Benchmark:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.checks: list[tuple[str, float, float]] = []  # Each a name, a figure and the least that it should be.

    def table(self, case: Case, kind: str = "values") -> Path:
        path = self.scratch / f"{case.rows}x{case.width}-{kind}.csv"
        if not path.exists():
            run([sys.executable, PEERS, kind, path, case.rows, case.width])
        return path

    def contest(self, case: Case, names: list[str]) -> dict[str, Usage]:
        """Runs the programs in turn, so that a change in the machine's mood touches all alike."""
        table, out = self.table(case), self.scratch / "out"
        raw, bare = table.with_suffix(".f32"), table.with_suffix(".bare")
        options: Command = [*ROLES, "--rounds", case.rounds, "--out", out]
        commands: dict[str, Command] = {
            "Foldsight": [PROGRAM, "cv", table, *options],
            "scikit-learn": [sys.executable, PEERS, "scikit-learn", table, case.rounds, THREADS],
            "xgb.cv": [sys.executable, PEERS, "xgb.cv", table, case.rounds, THREADS],
            "bare loop": [BUILD / "tests" / "bare_loop", raw, case.width, FOLDS, case.rounds, THREADS, bare],
        }
        turns = [{name: run(commands[name], ENVIRONMENT) for name in names} for _ in range(case.runs)]

        with (out / "rows.csv").open() as rows:
            ours = array("f", (float(row["prediction"]) for row in csv.DictReader(rows)))
        for name, path in (("scikit-learn", table.with_suffix(".scikit-learn")), ("bare loop", bare)):
            if name in names and array("f", path.read_bytes()) != ours:
                sys.exit(f"{case}: the predictions differ from those of {name}.")
        return {name: best([turn[name] for turn in turns]) for name in names}

    def beside(self, case: Case, peers: list[str]) -> dict[str, Usage]:
        used = self.contest(case, ["Foldsight", *peers])
        print_beside(case, used)
        self.checks.append((f"{case}: scikit-learn's time over ours", lead_over("scikit-learn", used), case.lead))
        return used

    def speed(self, case: Case) -> None:
        used = self.beside(case, ["scikit-learn", "xgb.cv", "bare loop"])
        self.checks.append((f"{case}: the bare loop's time over ours", lead_over("bare loop", used), round(1 / 1.1, 2)))

    def large(self, case: Case) -> None:
        used = self.beside(case, ["scikit-learn"])
        ratio = used["scikit-learn"].peak_mb / used["Foldsight"].peak_mb
        self.checks.append((f"{case}: scikit-learn's peak over ours", ratio, 1))

    wide = large

    def sweep(self, case: Case) -> None:
        """GridSearchCV runs one booster of one thread on each core, which is its faster way."""
        varied = [f"--vary={name}={','.join(map(str, values))}" for name, values in GRID.items()]
        used = {
            "Foldsight": run([PROGRAM, "sweep", self.table(case), *ROLES, "--rounds", case.rounds, *varied]),
            "GridSearchCV": run([sys.executable, PEERS, "grid", self.table(case), case.rounds, THREADS]),
        }
        print_beside(case, used)
        self.checks.append(("GridSearchCV's time over ours", lead_over("GridSearchCV", used), case.lead))

    def fold(self, case: Case) -> None:
        """Trains once on all rows, for values and for two classes."""
        for table in (self.table(case), self.table(case, "classes")):
            command: Command = [PROGRAM, "train", table, "--target", "y", "--ignore", "fold", "--rounds", case.rounds]
            turns = [
                [run([*command, "--threads", n, "--out", self.scratch / f"{n}.json"]) for n in (THREADS, 1)]
                for _ in range(case.runs)
            ]
            if (self.scratch / "1.json").read_bytes() != (self.scratch / f"{THREADS}.json").read_bytes():
                sys.exit("More threads give another model.")
            used = dict(
                zip(["Foldsight", "one thread"], (best(runs) for runs in zip(*turns, strict=True)), strict=True)
            )
            print_beside(case, used)
            self.checks.append((f"{table.name}: one thread's time over all", lead_over("one thread", used), 1.6))

    def auto(self, case: Case) -> None:
        used = [
            run([PROGRAM, "cv", self.table(case), *ROLES, "--model", name, "--json"]) for name in ("xgboost", "auto")
        ]
        losses = [json.loads(usage.output)["metrics"]["rmse"] for usage in used]
        print_header(str(case), "RMSE", "CPU time")
        for name, loss, usage in zip(("xgboost", "auto"), losses, used, strict=True):
            print_row(name, f"{loss:.4f}", f"{usage.cpu:.1f} s")
        self.checks.append(("xgboost's loss over auto's", losses[0] / losses[1], 1))
        self.checks.append(("xgboost's CPU time over auto's", used[0].cpu / used[1].cpu, 0.1))

    def ranks(self, case: Case) -> None:
        print_header(f"Ten folds, {case}", "Time", "CPU time", "Speed-up")
        options: Command = ["--target", "y", "--ignore", "fold", "--folds", 10, "--rounds", case.rounds, "--threads", 1]
        command = [PROGRAM.with_name("foldsight-mpi"), "cv", self.table(case), *options]
        turns = [
            [run([*MPIRUN, "-n", ranks, *command, "--out", self.scratch / str(ranks)]) for ranks in (1, 2)]
            for _ in range(case.runs)
        ]
        one, two = (best(list(runs)) for runs in zip(*turns, strict=True))
        if (self.scratch / "1/rows.csv").read_bytes() != (self.scratch / "2/rows.csv").read_bytes():
            sys.exit("Two ranks predict otherwise than one.")
        for name, usage in (("One rank", one), ("Two ranks", two)):
            print_row(name, f"{usage.wall:.1f} s", f"{usage.cpu:.1f} s", f"{one.wall / usage.wall:.2f}")
        self.checks.append(("One rank's time over that of two", one.wall / two.wall, 1.8))


def lead_over(peer: str, used: dict[str, Usage]) -> float:
    return used[peer].wall / used["Foldsight"].wall


def print_beside(case: Case, used: dict[str, Usage]) -> None:
    print_header("", *used)
    cells = (
        f"{usage.wall:.2f} s (**{lead_over(name, used):.2f}**), {usage.peak_mb:,.0f} MB" for name, usage in used.items()
    )
    print_row(str(case), *cells)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(CASES), help="default: all")
    parser.add_argument("--small", action="store_true", help="tiny cases, only to see that the benchmark works")
    arguments = parser.parse_args()
    parts = arguments.parts or list(CASES)
    if unknown := set(parts) - set(CASES):
        parser.error(f"there is no part {unknown.pop()}")

    def sized(case: Case) -> Case:
        return replace(case, rows=500, width=20, rounds=3, runs=1) if arguments.small else case

    run(["cmake", "--build", BUILD, "--target", "bare_loop"])
    print(f"{machine()}; scikit-learn {version('scikit-learn')}, pandas {version('pandas')}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch))
        for part in parts:
            for case in CASES[part]:
                getattr(benchmark, part)(sized(case))
    print()
    targets = Targets()
    for name, figure, least in benchmark.checks:
        targets.at_least(name, figure, least)
    targets.finish()


if __name__ == "__main__":
    main()

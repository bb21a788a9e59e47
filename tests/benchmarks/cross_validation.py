"""Whole-process `cv` beside scikit-learn, xgb.cv and a bare C loop; its peak memory; and two MPI ranks beside one.

Usage: python tests/benchmarks/cross_validation.py [speed] [memory] [ranks] [--small]

Run it on an idle machine, after a release build, with a Python that has xgboost, scikit-learn, pandas and pyarrow. It
prints Markdown tables, and ends with status 1 if a target is missed or the predictions differ.
"""

import argparse
import csv
import os
import sys
import tempfile
from array import array
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from cross_validation_peers import FOLDS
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


SPEED = [Case(600, 30, 100, 7, 2), Case(5_000, 20, 100, 7, 1.8), Case(100_000, 50, 50, 3, 1.2)]
MEMORY = Case(1_000_000, 50, 5)
RANKS = Case(100_000, 50, 100, 3)


class Benchmark:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.checks: list[tuple[str, float, float]] = []  # Each a name, a figure and the least that it should be.

    def table(self, case: Case) -> Path:
        path = self.scratch / f"{case.rows}x{case.width}.csv"
        if not path.exists():
            run([sys.executable, PEERS, "make", path, case.rows, case.width])
        return path

    def contest(self, case: Case, names: list[str]) -> dict[str, Usage]:
        """Runs the programs in turn, so that a change in the machine's mood touches all alike."""
        table, out = self.table(case), self.scratch / "out"
        raw, bare = table.with_suffix(".f32"), table.with_suffix(".bare")
        options: Command = ["--target", "y", "--fold-column", "fold", "--rounds", case.rounds, "--out", out]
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

    def speed(self, cases: list[Case]) -> None:
        peers = ["scikit-learn", "xgb.cv", "bare loop"]
        print_header("Five folds", "Foldsight", *peers)
        for case in cases:
            used = self.contest(case, ["Foldsight", *peers])
            ours = used["Foldsight"]
            lead = {name: used[name].wall / ours.wall for name in peers}
            theirs = [f"{used[name].wall:.2f} s (**{lead[name]:.2f}**), {used[name].peak_mb:,.0f} MB" for name in peers]
            print_row(str(case), f"{ours.wall:.2f} s, {ours.peak_mb:,.0f} MB", *theirs)
            self.checks.append((f"{case}: scikit-learn's time over ours", lead["scikit-learn"], case.lead))
            self.checks.append((f"{case}: the bare loop's time over ours", lead["bare loop"], round(1 / 1.1, 2)))

    def memory(self, case: Case) -> None:
        print_header(str(case), "Peak memory", "Time")
        used = self.contest(case, ["Foldsight", "scikit-learn"])
        for name, usage in used.items():
            print_row(name, f"{usage.peak_mb:,.0f} MB", f"{usage.wall:.1f} s")
        ratio = used["scikit-learn"].peak_mb / used["Foldsight"].peak_mb
        self.checks.append((f"{case}: scikit-learn's peak over ours", ratio, 1))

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


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="speed|memory|ranks", help="default: all three")
    parser.add_argument("--small", action="store_true", help="tiny cases, only to see that the benchmark works")
    arguments = parser.parse_args()
    parts = arguments.parts or ["speed", "memory", "ranks"]
    if unknown := set(parts) - {"speed", "memory", "ranks"}:
        parser.error(f"there is no part {unknown.pop()}")

    def sized(case: Case) -> Case:
        return replace(case, rows=500, rounds=3, runs=1) if arguments.small else case

    run(["cmake", "--build", BUILD, "--target", "bare_loop"])
    print(f"{machine()}; scikit-learn {version('scikit-learn')}, pandas {version('pandas')}")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch))
        if "speed" in parts:
            benchmark.speed([sized(case) for case in SPEED])
        if "ranks" in parts:
            benchmark.ranks(sized(RANKS))
        if "memory" in parts:
            benchmark.memory(sized(MEMORY))
    print()
    targets = Targets()
    for name, figure, least in benchmark.checks:
        targets.at_least(name, figure, least)
    targets.finish()


if __name__ == "__main__":
    main()

"""How fast `suggest` finds the optimum of eight exhaustive GPU spaces, and how long one call takes.

Usage: tuning.py FOLDER [--only PART...]. FOLDER holds Kernel Tuner's caches, as docs/performance.md describes.
The part "speed" needs scikit-learn in the Python that runs this.
"""

import argparse
import csv
import gzip
import json
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from measure import PROGRAM, Command, Targets, best_of, machine, run

KERNELS = {
    "convolution": ["A100", "A4000", "A6000", "MI250X", "W6600", "W7800"],
    "pnpoly": ["RTX_3090", "RTX_3060_laptop"],
}
MARKS = (20, 50, 100, 200)
PARTS = ("default", "peers", "priors", "misleading", "speed")

Curve = list[float]


class Benchmark:
    def __init__(self, folder: Path, scratch: Path, runs: int, seed: int) -> None:
        self.families = [[folder / f"{kernel}_{gpu}.json.gz" for gpu in gpus] for kernel, gpus in KERNELS.items()]
        self.logs = [log for family in self.families for log in family]
        self.scratch = scratch
        self.options: Command = ["--runs", runs, "--seed", seed, "--batch", 8, "--json"]
        self.targets = Targets()
        self.alone: Curve = []
        self.exact: Curve = []

    def replay(
        self, name: str, strategy: str, budget: int, priors: Callable[[Path], Sequence[Path]] = lambda _: ()
    ) -> Curve:
        """The mean over the spaces. Prints it, and each space's last point."""
        results = []
        for log in self.logs:
            command: Command = [PROGRAM, "replay", log, "--strategy", strategy, "--budget", budget, *self.options]
            results.append(json.loads(run([*command, *(f"--prior={prior}" for prior in priors(log))]).output))
        self.exact = mean_curve([result["random_expectation"]["fraction_of_optimum"] for result in results])
        curves = [result["fraction_of_optimum"] for result in results]
        show(name, mean_curve(curves), " ".join(f"{curve[-1]:.2f}" for curve in curves))
        return mean_curve(curves)

    def default(self) -> None:
        self.alone = self.replay("default", "default", 200)
        for mark, target in ((50, 0.87), (100, 0.95), (200, 0.985)):
            self.targets.at_least(f"default after {mark}", self.alone[mark - 1], target)

    def peers(self) -> None:
        # What the same recipes reach after 200 trials when they are rebuilt in Python.
        for strategy, rebuilt in (("akg", 0.93), ("autotvm", 0.93)):
            gap = abs(self.replay(strategy, strategy, 200)[-1] - rebuilt)
            self.targets.at_most(f"{strategy} from its rebuild", gap, 0.03)
        drawn = self.replay("random", "random", 200)
        show("random, exact", self.exact)
        gap = max(abs(drawn[mark - 1] - self.exact[mark - 1]) for mark in MARKS)
        self.targets.at_most("random from its expectation", gap, 0.03)

    def priors(self) -> None:
        def others(log: Path) -> list[Path]:
            return [other for family in self.families if log in family for other in family if other != log]

        curve = self.replay("other GPUs as priors", "default", 100, others)
        self.targets.at_least("with priors after 20", curve[19], 0.95)
        self.targets.at_least("with priors after 100", curve[99], 0.99)

    def misleading(self) -> None:
        alone = self.alone or self.replay("default", "default", 100)
        for name, spoil in (("shuffled", shuffled), ("reversed", reversed_order)):
            spoilt = {log: [self.spoilt(log, spoil)] for log in self.logs}
            curve = self.replay(f"{name} prior", "default", 100, spoilt.__getitem__)
            self.targets.at_most(f"loss to a {name} prior after 100", alone[99] - curve[99], 0.03)

    def spoilt(self, log: Path, spoil: Callable[[list[float]], list[float]]) -> Path:
        """A copy of the log whose successful trials have exchanged their times."""
        document = json.loads(gzip.decompress(log.read_bytes()))
        knobs = document["tune_params_keys"]
        entries = [entry for entry in document["cache"].values() if isinstance(entry["time"], float)]
        entries.sort(key=lambda entry: entry["time"])
        times = spoil([entry["time"] for entry in entries])
        rows = [[*(entry[knob] for knob in knobs), time] for entry, time in zip(entries, times, strict=True)]
        return self.table(log.name + ".csv", [*knobs, "time"], rows)

    def speed(self) -> None:
        peer = best_of(5, [sys.executable, "-c", "import sklearn.gaussian_process"], {"OMP_NUM_THREADS": "1"})
        print(f"import sklearn.gaussian_process: {peer.cpu:.2f} CPU s, {peer.peak_mb:.0f} MB")
        knobs = [f"knob{index}" for index in range(9)]
        draw = random.Random(0)
        configurations = [[2 ** draw.randrange(10) for _ in knobs] for _ in range(120_000)]
        for trials, candidates in ((200, 10_000), (200, 0), (20_000, 100_000), (20_000, 0)):
            rows = [[*values, made_up_time(values)] for values in configurations[:trials]]
            command: Command = [PROGRAM, "suggest", self.table("log.csv", [*knobs, "time"], rows), "--cost", "time"]
            if candidates:
                listing = self.table("candidates.csv", knobs, configurations[trials : trials + candidates])
                command = [*command, "--candidates", listing]
            usage = best_of(3, command)
            among = f"{candidates:,} candidates" if candidates else "10^9 combinations"
            print(f"suggest, {trials:,} trials, {among}: {usage.cpu:.2f} CPU s, {usage.peak_mb:.0f} MB")
            if candidates == 10_000:
                self.targets.at_most("suggest / import", usage.cpu / peer.cpu, 1)

    def table(self, name: str, header: list[str], rows: Sequence[Sequence[object]]) -> Path:
        with (self.scratch / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return self.scratch / name


def shuffled(times: list[float]) -> list[float]:
    return random.Random(0).sample(times, len(times))


def reversed_order(times: list[float]) -> list[float]:
    return times[::-1]


def made_up_time(values: list[int]) -> float | None:
    """A bowl, with failures in one corner so that their model is timed too."""
    if values[0] * values[1] > 2**15:
        return None
    return 1 + sum((value.bit_length() - index) ** 2 for index, value in enumerate(values)) / 50


def mean_curve(curves: list[Curve]) -> Curve:
    return [fmean(points) for points in zip(*curves, strict=True)]


def show(name: str, curve: Curve, note: str = "") -> None:
    points = "".join(f"{curve[mark - 1]:7.3f}" if mark <= len(curve) else " " * 7 for mark in MARKS)
    print(f"{name:22}{points}   {note}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = arguments.folder / "kerneltuner" if (arguments.folder / "kerneltuner").is_dir() else arguments.folder
    print(machine())
    print(f"{'trials':22}{''.join(f'{mark:7}' for mark in MARKS)}   each space at the end")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(folder, Path(scratch), arguments.runs, arguments.seed)
        for part in arguments.only:
            getattr(benchmark, part)()
    benchmark.targets.finish()


if __name__ == "__main__":
    main()

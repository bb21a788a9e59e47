"""How fast Foldsight reads, beside pandas, pyarrow and Python's json.

Usage: python tests/benchmarks/reading.py [--log database_tuning_record.json.gz]

Foldsight is timed as a whole `inspect` process. A peer is timed around its reading call alone, without starting Python
or importing it. pandas leaves dates as text, while Foldsight reads them.
Without --log, the MetaSchedule log is generated.
"""

import argparse
import datetime
import gzip
import itertools
import json
import random
import shutil
import string
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import measure
from measure import Usage

PEER = """
import sys, time
{setup}
wall, cpu = time.perf_counter(), time.process_time()
rows = {rows}
print(time.perf_counter() - wall, time.process_time() - cpu, rows)
"""
PEERS = {
    "pandas": PEER.format(setup="import pandas", rows="len(pandas.read_csv(sys.argv[1]))"),
    "pyarrow": PEER.format(setup="import pyarrow.csv", rows="len(pyarrow.csv.read_csv(sys.argv[1]))"),
    "json": PEER.format(setup="import json", rows="sum(1 for line in open(sys.argv[1]) if json.loads(line))"),
}


def decimal_lines() -> Iterator[str]:
    generator = random.Random(0)
    yield ",".join(f"x{column}" for column in range(20))
    while True:
        yield ",".join(f"{generator.gauss(0, 1):.6f}" for _ in range(20))


def wordy_lines() -> Iterator[str]:
    """Words of few and of many values, quoted cells with commas and with quotes, dates, and two numbers."""
    generator = random.Random(0)
    words = ["".join(generator.choices(string.ascii_lowercase, k=generator.randint(4, 9))) for _ in range(2000)]
    yield "city,product,colour,person,note,ordered,sent,amount,count,label"
    while True:
        city, product, colour, last, first, note = (generator.choice(words[:n]) for n in (50, 2000, 8, 2000, 30, 2000))
        ordered = datetime.datetime(2020, 1, 1) + datetime.timedelta(seconds=generator.randrange(10**8))
        sent = ordered.date() + datetime.timedelta(days=generator.randrange(9))
        yield (
            f'{city},{product},{colour},"{last.title()}, {first.title()}","the ""{note}"" one",{ordered},{sent},'
            f"{1000 * generator.random():.2f},{generator.randrange(50)},{generator.choice(['yes', 'no'])}"
        )


def metaschedule_lines() -> Iterator[str]:
    """Records of about 7 kB, for 20 workloads. As in real logs, a workload's records share their sketch."""
    generator = random.Random(0)
    instructions: list[list[object]] = []
    for loop in range(14):
        factors, loops = ([f"{letter}{5 * loop + level}" for level in range(5)] for letter in "vl")
        instructions += [
            ["GetBlock", [], [f"block_{loop}", "main"], [f"b{loop}"]],
            ["GetLoops", [f"b{loop}"], [], loops],
            ["SamplePerfectTile", loops[:1], [5, 64], factors],
            ["Split", [loops[0], *factors], [1], loops],
            ["Fuse", loops, [1], loops[:1]],
            ["Bind", loops[:1], ["threadIdx.x"], []],
            ["Annotate", [f"b{loop}", factors[0]], ["meta_schedule.cooperative_fetch"], []],
            ["ComputeAt", [f"b{loop}", loops[1]], [1, -1], []],
        ]
    instructions.insert(8 * 9, ["EnterPostproc", [], [], []])
    while True:
        decisions = [[8 * loop + 2, [2 ** generator.randrange(4) for _ in range(5)]] for loop in range(9)]
        record = [[instructions, decisions], [generator.random()], {"kind": "cuda"}, [["TENSOR", "float32", [64, 64]]]]
        yield json.dumps([generator.randrange(20), record], separators=(",", ":"))


def write(path: Path, lines: Iterator[str], size: float) -> Path:
    """Writes lines until the file has this many bytes."""
    with path.open("w") as file:
        for line in lines:
            size -= file.write(line + "\n")
            if size <= 0:
                break
    return path


def unpack(source: Path, target: Path) -> Path:
    if source.suffix != ".gz":
        return source
    with gzip.open(source) as packed, target.open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    return target


def first_tenth(path: Path, folder: Path) -> Path:
    with path.open() as file:
        return write(folder / f"tenth-{path.name}", (line.rstrip("\n") for line in file), path.stat().st_size / 10)


def run_peer(name: str, path: Path) -> Usage:
    usage = measure.run([sys.executable, "-c", PEERS[name], path])
    wall, cpu, rows = usage.output.split()
    return replace(usage, wall=float(wall), cpu=float(cpu), output=rows)


@dataclass
class Bench:
    program: Path
    repeats: int
    clock: str
    folder: Path

    def inspect(self, path: Path) -> Usage:
        usage = measure.run([self.program, "inspect", path, "--json"])
        return replace(usage, output=str(json.loads(usage.output)["rows"]))

    def compare(self, path: Path, peers: list[str]) -> dict[str, Usage]:
        """The contestants take turns, so that a change in the machine's load falls on all of them."""
        tenth = first_tenth(path, self.folder)
        runs: dict[str, list[Usage]] = {name: [] for name in ["Foldsight", "a tenth", *peers]}
        for _ in range(self.repeats):
            runs["Foldsight"].append(self.inspect(path))
            runs["a tenth"].append(self.inspect(tenth))
            for peer in peers:
                runs[peer].append(run_peer(peer, path))
        results = {name: measure.best(usages) for name, usages in runs.items()}
        print(f"\n{path.name}, {path.stat().st_size / 1e6:.0f} MB")
        for name, used in results.items():
            print(
                f"  {name:10} {used.wall:6.3f} s wall {used.cpu:6.3f} s CPU {used.peak_mb:5.0f} MB {used.output} rows"
            )
        if any(results[peer].output != results["Foldsight"].output for peer in peers):
            sys.exit("The readers disagree on the number of rows.")
        return results

    def ratio(self, slower: Usage, faster: Usage) -> float:
        return slower.cpu / faster.cpu if self.clock == "cpu" else slower.wall / faster.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=measure.PROGRAM)
    parser.add_argument("--log", type=Path, help="a MetaSchedule record file, gzipped or not")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    options = parser.parse_args()
    print(measure.machine())
    targets = measure.Targets()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench = Bench(options.program, options.repeats, options.clock, folder)

        table = write(folder / "decimals.csv", decimal_lines(), 100e6)
        results = bench.compare(table, ["pandas", "pyarrow"])
        ours = results["Foldsight"]
        targets.at_least("CSV, times as fast as pandas", bench.ratio(results["pandas"], ours), 1.5)
        targets.at_least("CSV, times as fast as pyarrow", bench.ratio(results["pyarrow"], ours), 1)
        targets.at_most("CSV, memory over file size", ours.peak_mb * 1e6 / table.stat().st_size, 3)
        targets.at_most("CSV, time for ten times the input", bench.ratio(ours, results["a tenth"]), 12)

        table = write(folder / "words.csv", itertools.islice(wordy_lines(), 600_001), float("inf"))
        results = bench.compare(table, ["pandas"])
        targets.at_least(
            "Words, times as fast as pandas in CPU time", results["pandas"].cpu / results["Foldsight"].cpu, 1.5
        )

        log = folder / "database_tuning_record.json"
        log = unpack(options.log, log) if options.log else write(log, metaschedule_lines(), 137e6)
        results = bench.compare(log, ["json"])
        ours = results["Foldsight"]
        targets.at_least("Log, times as fast as json", bench.ratio(results["json"], ours), 3)
        targets.at_most("Log, memory in MB", ours.peak_mb, 300)
        targets.at_most("Log, time for ten times the input", bench.ratio(ours, results["a tenth"]), 12)
    targets.finish()


if __name__ == "__main__":
    main()

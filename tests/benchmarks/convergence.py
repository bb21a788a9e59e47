"""Cuts real logs short, and sets the verdicts and the shares of `foldsight best` beside what the tuner then found.

Usage: convergence.py TRIALS_FOLDER [PROGRAM]
"""

import gzip
import json
import math
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from measure import PROGRAM, Targets, run

NETWORKS = [
    "autotvm-v0.1/alexnet_conv2d_cuda.log.gz",
    "autotvm-v0.1/dense_tiling_cuda.log.gz",
    "autotvm-v0.2/bert_batch_matmul_cuda.log.gz",
    "ansor/resnet18_x86.json.gz",
    "metaschedule/resnet34_a100/database_tuning_record.json.gz",
]
KERNELS = [
    "autotvm-v0.2/conv2d_4000_v100.log.gz",
    "autotvm-v0.2/depthwise_k80.log.gz",
    "autotvm-v0.2/depthwise_mi50.log.gz",
    "autotvm-v0.2/depthwise_v100.log.gz",
    "autotvm-v0.2/matmul_cpu.json",
    "autotvm-v0.2/matmul_v100.log",
    "ansor/conv2d_v100.log.gz",
    "ansor/depthwise_x86_1k.json.gz",
    "ansor/matmul_a100.log.gz",
    "ansor/matmul_rtx3080.log.gz",
]
CUTS = [16, 32, 64, 128, 256, 500, 1000]

Search = list[float]  # The costs of one task in order. A failure is infinite.


def searches_in(path: Path) -> list[Search]:
    """Of the tasks that have a success."""
    tasks: dict[str, Search] = defaultdict(list)
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
        for line in lines:
            record = json.loads(line)
            if isinstance(record, list):
                task, times, error = record[0], record[1][1], min(record[1][1], default=1e10) >= 1e10
            else:
                workload = record.get("input") or record["i"]
                task = workload[0][0] if isinstance(workload[0], list) else workload[:5]
                times, error = (record.get("result") or record["r"])[:2]
            tasks[json.dumps(task)].append(math.inf if error else statistics.fmean(times))
    return [costs for costs in tasks.values() if min(costs) < math.inf]


def ask(program: Path, searches: list[Search], more: int) -> list[dict[str, Any]]:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
        table.write("task,knob,time\n")
        for task, costs in enumerate(searches):
            table.writelines(f"t{task},{at % 7},{cost if cost < math.inf else ''}\n" for at, cost in enumerate(costs))
        table.flush()
        options: list[str | int] = ["--cost", "time", "--task-column", "task", "--trials", more, "--json"]
        tasks: list[dict[str, Any]] = json.loads(run([program, "best", table.name, *options]).output)["tasks"]
        return tasks


def check_verdicts(program: Path, searches: list[Search], targets: Targets) -> None:
    gains: dict[str, list[float]] = defaultdict(list)
    for cut in CUTS:
        long = [costs for costs in searches if len(costs) >= 2 * cut and min(costs[:cut]) < math.inf]
        for costs, task in zip(long, ask(program, [costs[:cut] for costs in long], 0), strict=True):
            for group in ("all", "under 500" if cut < 500 else "500 or more"):
                gains[f"{group}: {task['verdict']}"].append(100 * (1 - min(costs[: 2 * cut]) / min(costs[:cut])))
    print("Cut and verdict | cases | gain from as many trials again: median, mean | gained over 5%")
    for name, found in sorted(gains.items()):
        large = sum(gain > 5 for gain in found) / len(found)
        print(f"{name} | {len(found)} | {statistics.median(found):.1f}%, {statistics.fmean(found):.1f}% | {large:.0%}")
    ratio = statistics.fmean(gains["all: still improving"]) / statistics.fmean(gains["all: converged"])
    targets.at_least("Mean gain after 'still improving' over that after 'converged'", ratio, 1)


def saving(searches: list[Search], cut: int, shares: list[int]) -> float:
    """In percent of the total. Trials that the log does not have find nothing."""
    after = sum(min(costs[: cut + share]) for costs, share in zip(searches, shares, strict=True))
    return 100 * (1 - after / sum(min(costs[:cut]) for costs in searches))


def check_shares(program: Path, networks: dict[str, list[Search]], targets: Targets) -> None:
    print("Log | cuts | total saved by our shares | by even shares | better, equal, worse")
    everywhere: list[tuple[float, float]] = []
    for name, searches in networks.items():
        cases = []
        for cut in CUTS:
            long = [costs for costs in searches if len(costs) >= 2 * cut and min(costs[:cut]) < math.inf]
            if len(long) < 2:
                continue
            shares = [task["next_trials"] for task in ask(program, [costs[:cut] for costs in long], cut * len(long))]
            cases.append((saving(long, cut, shares), saving(long, cut, [cut] * len(long))))
        everywhere += cases
        print(describe(name, cases))
    print(describe("all", everywhere))
    ours, even = zip(*everywhere, strict=True)
    targets.at_least("Saving by our shares over that by even shares", sum(ours) / sum(even), 1)


def describe(name: str, cases: list[tuple[float, float]]) -> str:
    ours, even = (statistics.fmean(column) for column in zip(*cases, strict=True))
    signs = [(a > b) - (a < b) for a, b in cases]
    return f"{name} | {len(cases)} | {ours:.1f}% | {even:.1f}% | {signs.count(1)}, {signs.count(0)}, {signs.count(-1)}"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program = Path(sys.argv[2]) if len(sys.argv) > 2 else PROGRAM
    logs = {name: searches_in(Path(sys.argv[1]) / name) for name in NETWORKS + KERNELS}
    targets = Targets()
    check_verdicts(program, [costs for searches in logs.values() for costs in searches], targets)
    check_shares(program, {name: logs[name] for name in NETWORKS}, targets)
    targets.finish()


if __name__ == "__main__":
    main()

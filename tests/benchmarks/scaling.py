"""CPU time and peak memory of each command at a usual size, and at ten times that.

Usage: python tests/benchmarks/scaling.py
"""

import math
import os
import random
import shlex
import tempfile
from datetime import date, timedelta
from pathlib import Path

from measure import PROGRAM, Targets, machine, run

ROWS = 3_000
TRIALS = 20  # Of tune.

TABLE = "table.csv --target y --ignore label --ignore day"
LOG = "log.csv --cost time --task-column task"
COMMANDS = {
    "`inspect --plots`": "inspect table.csv --target y --plots png --out plots",
    "`cv --model auto`": f"cv {TABLE} --model auto --param effort=quick --folds 2",
    "`cv --time --interval`": "cv table.csv --target y --ignore label --time day --interval 0.9 --rounds 20 --out run",
    "`cv --error-costs`": "cv table.csv --target label --ignore y --ignore day --error-costs 1,5 --rounds 20",
    "`explain`": "explain run/study.foldsight --feature x0",
    "`export` of a report": "export run/study.foldsight --format html,report-pdf --out report",
    "`score`": "score run/rows.csv --target truth --prediction prediction",
    "`compare-models`": f"compare-models {TABLE} --folds 2 --model auto --param effort=quick",
    "`best`": f"best {LOG}",
    "`diff`": "diff log.csv log.csv --cost time --task-column task",
    "`tune`": "tune space.toml --budget {trials} --log trials.jsonl",
}
SPACE = """
run = ["awk", "BEGIN {{ print 1 + ({a} - 0.3) ^ 2 + ({b} - 0.6) ^ 2 + {c} / 100 }}"]
[knobs]
a = { low = 0.0, high = 1.0 }
b = { low = 0.0, high = 1.0 }
c = [1, 2, 4, 8]
[objectives]
loss = "minimize"
"""


def write_inputs(rows: int) -> None:
    generator = random.Random(0)
    table = [",".join([*(f"x{column}" for column in range(10)), "day", "label", "y"])]
    log = ["task,a,b,c,time"]
    for row in range(rows):
        x = [round(generator.gauss(0, 1), 4) for _ in range(10)]
        y = round(x[0] * x[1] + math.sin(x[2]) + generator.gauss(0, 0.5), 4)
        table.append(",".join(map(str, [*x, date(2000, 1, 1) + timedelta(days=row // 10), int(y > 0), y])))
        a, b, c = (generator.randint(1, 32) for _ in range(3))
        log.append(f"t{row // 300},{a},{b},{c},{1 + abs(a - 8) + b / c + generator.random():.4f}")
    Path("table.csv").write_text("\n".join(table) + "\n")
    Path("log.csv").write_text("\n".join(log) + "\n")
    Path("space.toml").write_text(SPACE)


def main() -> None:
    print(machine())
    used = []
    for factor in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            write_inputs(factor * ROWS)
            lines = (command.format(trials=factor * TRIALS) for command in COMMANDS.values())
            used.append([run([PROGRAM, *shlex.split(line)]) for line in lines])
    targets = Targets()
    for name, usual, large in zip(COMMANDS, *used, strict=True):
        print(f"| {name} | {usual.cpu:.2f} s, {usual.peak_mb:.0f} MB | {large.cpu:.2f} s, {large.peak_mb:.0f} MB |")
    for name, usual, large in zip(COMMANDS, *used, strict=True):
        targets.at_most(f"{name}, time at ten times the size", large.cpu / usual.cpu, 15)
        targets.at_most(f"{name}, memory at ten times the size", large.peak_mb / usual.peak_mb, 10)
    targets.finish()


if __name__ == "__main__":
    main()

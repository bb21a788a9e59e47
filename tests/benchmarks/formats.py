"""How fast Foldsight reads workbooks, Parquet, SQLite and JSON lines, beside pandas. Needs pyarrow and openpyxl.

Foldsight is timed as a whole `inspect` process, and pandas around its reading call alone. The times are CPU time.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from pathlib import Path

import measure
import numpy as np
import pandas as pd
from reading import PEER

CALLS = {
    "table.xlsx": "pandas.read_excel(sys.argv[1])",
    "table.parquet": "pandas.read_parquet(sys.argv[1])",
    "table.sqlite": "pandas.read_sql('SELECT * FROM t', sqlite3.connect(sys.argv[1]))",
    "table.jsonl": "pandas.read_json(sys.argv[1], lines=True)",
}


def write_tables(folder: Path) -> None:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100_000, 20)).round(6)).add_prefix("x")
    frame.head(10_000).to_excel(folder / "table.xlsx", index=False)
    frame.to_parquet(folder / "table.parquet")
    frame.to_sql("t", sqlite3.connect(folder / "table.sqlite"), index=False)
    frame.to_json(folder / "table.jsonl", orient="records", lines=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=measure.PROGRAM)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(measure.machine())
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder))
        for name, call in CALLS.items():
            path = Path(folder) / name
            script = PEER.format(setup="import sqlite3, openpyxl, pandas, pyarrow.parquet", rows=f"len({call})")
            ours, theirs = [], []
            for _ in range(options.repeats):
                usage = measure.run([options.program, "inspect", path, "--json"])
                _, cpu, rows = measure.run([sys.executable, "-c", script, path]).output.split()
                if json.loads(usage.output)["rows"] != int(rows):
                    sys.exit("The readers disagree on the number of rows.")
                ours.append(usage.cpu)
                theirs.append(float(cpu))
            ratio = min(theirs) / min(ours)
            print(f"{name:14} {rows:>7} rows  {min(ours):.2f} s, pandas {min(theirs):.2f} s: {ratio:.2f} times as fast")


if __name__ == "__main__":
    main()

"""The learners' held-out loss and CPU time on a folder of tables, each over that of xgboost's defaults.

The folder has NAME.csv.gz files with the columns `target` and `fold`, and SOURCES.tsv with each one's `name` and
`kind`. If it has peers.tsv (`table`, `method`, `loss`), those methods are listed too. Run it after a release build.
"""

import argparse
import csv
import json
from pathlib import Path
from statistics import geometric_mean

from measure import PROGRAM, Targets, best_of, machine

# The half of the ten tables on which the recipe of auto was chosen.
TUNED_ON = {"credit-g", "phoneme", "vehicle", "cmc", "insurance"}
# The highest loss and CPU time, over xgboost's.
GOALS = {"auto,effort=quick": (0.82, 6), "auto,effort=normal": (0.78, 20), "auto,effort=thorough": (0.76, 60)}
MODELS = ["linear", "forest", "extra-trees", *GOALS]


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def measure(program: Path, path: Path, kind: str, model: str) -> tuple[float, float]:
    """The log loss or RMSE, and the CPU seconds of the whole command on one thread."""
    name, *parameters = model.split(",")
    command: list[str | Path] = [program, "cv", path, "--target", "target", "--fold-column", "fold", "--kind", kind]
    command += ["--model", name, "--threads", "1", "--json", *(f"--param={item}" for item in parameters)]
    usage = best_of(3 if model == "xgboost" else 1, command)
    return json.loads(usage.output)["metrics"]["rmse" if kind == "regression" else "log_loss"], usage.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="+", default=MODELS, help="NAME[,PARAMETER=VALUE...]")
    parser.add_argument("--tuned-only", action="store_true", help="leave the other tables unseen")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()
    kinds = {row["name"]: row["kind"] for row in read_tsv(options.folder / "SOURCES.tsv")}
    names = [name for name in kinds if name in TUNED_ON or not options.tuned_only]
    parts = {
        "all": names,
        "tuned on": [name for name in names if name in TUNED_ON],
        "others": [name for name in names if name not in TUNED_ON],
        "two classes": [name for name in names if kinds[name] == "binary"],
    }

    def measure_all(model: str) -> tuple[dict[str, float], float]:
        runs = {name: measure(options.program, options.folder / f"{name}.csv.gz", kinds[name], model) for name in names}
        return {name: loss for name, (loss, _) in runs.items()}, sum(cpu for _, cpu in runs.values())

    print(machine())
    reference, reference_cpu = measure_all("xgboost")
    print(f"xgboost takes {reference_cpu:.1f} s\n{'':21}", *(f"{name[:8]:>8}" for name in [*names, *parts]))

    def show(method: str, losses: dict[str, float]) -> dict[str, float]:
        ratios = {name: losses[name] / reference[name] for name in names}
        means = [geometric_mean(ratios[name] for name in part) if part else float("nan") for part in parts.values()]
        print(f"{method:21}", *(f"{ratio:8.3f}" for ratio in [*ratios.values(), *means]), flush=True)
        return ratios

    peers = read_tsv(options.folder / "peers.tsv") if (options.folder / "peers.tsv").exists() else []
    for method in sorted({row["method"] for row in peers}):
        show(f"peer {method}", {row["table"]: float(row["loss"]) for row in peers if row["method"] == method})
    targets = Targets()
    for model in options.models:
        losses, cpu = measure_all(model)
        ratios = show(model, losses)
        if model not in GOALS:
            print(f"  CPU time: {cpu / reference_cpu:.2f}")
            continue
        targets.at_most("  loss", geometric_mean(ratios.values()), GOALS[model][0])
        targets.at_most("  CPU time", cpu / reference_cpu, GOALS[model][1])
        if model.endswith("normal"):
            targets.at_most("  loss on the worst table", max(ratios.values()), 1.01)
    targets.finish()


if __name__ == "__main__":
    main()

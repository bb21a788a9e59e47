"""How well each cost model ranks the trials that a tuner measured later, on public logs."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from measure import PROGRAM, Targets, machine, run

# The targets, weights and blend of `cost` were chosen on these logs and on three more: see docs/performance.md.
MAIN_LOGS = [
    "autotvm-v0.2/depthwise_v100.log.gz",
    "autotvm-v0.2/depthwise_k80.log.gz",
    "autotvm-v0.2/depthwise_mi50.log.gz",
    "autotvm-v0.2/conv2d_4000_v100.log.gz",
    "autotvm-v0.2/matmul_v100.log",
    "ansor/matmul_a100.log.gz",
    "ansor/matmul_rtx3080.log.gz",
    "ansor/conv2d_v100.log.gz",
    "ansor/depthwise_x86_1k.json.gz",
]

# These had no part in that choice.
OTHER_LOGS = [
    "autotvm-v0.1/dense_tiling_cuda.log.gz",
    "autotvm-v0.1/lstm_dense_cuda.log",
    "autotvm-v0.2/bert_batch_matmul_cuda.log.gz",
    "autotvm-v0.2/matmul_cpu.json",
    "metaschedule/resnet34_a100",
    "metaschedule/llm_sm86",
    "kerneltuner/convolution_MI250X.json.gz",
    "kerneltuner/pnpoly_RTX_3090.json.gz",
    "kerneltuner/gemm_A100_unclosed.json.gz",
    "ktt/coulomb_2080Ti.json.gz",
]

Figures = tuple[float, float, float]  # Spearman, a-recall@32 and CPU seconds.


def average(figures: list[Figures]) -> Figures:
    spearman, recall, seconds = (fmean(column) for column in zip(*figures, strict=True))
    return spearman, recall, seconds


def measure(options: argparse.Namespace, log: str, model: str, seed: int) -> Figures:
    name, *parameters = model.split(",")
    command = [options.program, "cv", options.trials / log, "--split", options.split, "--model", name, "--seed", seed]
    usage = run([*command, *(word for item in parameters for word in ("--param", item)), "--threads", 1, "--json"])
    metrics = json.loads(usage.output)["metrics"]
    # Spearman is undefined for a model that scores every trial alike, which is no better than chance.
    return metrics["spearman"] or 0.0, metrics["a_recall"], usage.cpu


def print_row(title: str, cells: list[Figures]) -> None:
    print(f"{title:46}" + "".join(f"{s:10.3f} {r:.3f} {cpu:5.1f} s" for s, r, cpu in cells), flush=True)


def compare(options: argparse.Namespace, logs: list[str]) -> dict[str, Figures]:
    """Prints a row for each log, and returns each model's means."""
    print(f"\n{'Spearman, a-recall@32, CPU time':46}" + "".join(f"{model:>24}" for model in options.models))
    rows = []
    for log in logs:
        seeds = range(options.seeds)
        rows.append([average([measure(options, log, model, seed) for seed in seeds]) for model in options.models])
        print_row(log, rows[-1])
    means = [average(list(column)) for column in zip(*rows, strict=True)]
    print_row("mean", means)
    return dict(zip(options.models, means, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path, help="the folder of public tuner logs, or the one that holds it")
    parser.add_argument("--models", nargs="+", default=["cost", "xgboost", "akg", "autotvm"], help="NAME[,K=V]...")
    parser.add_argument("--logs", choices=["main", "other", "all"], default="all")
    parser.add_argument("--split", default="later")
    parser.add_argument("--seeds", type=int, default=1, help="average over the seeds from 0 to this less 1")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()
    if (options.trials / "trials").is_dir():
        options.trials /= "trials"

    print(machine())
    means = compare(options, MAIN_LOGS) if options.logs != "other" else {}
    if options.logs != "main":
        compare(options, OTHER_LOGS)
    targets = Targets()
    if "cost" in means and options.split == "later":
        targets.at_least("Mean Spearman of cost on the nine main logs", means["cost"][0], 0.70)
        targets.at_least("Mean a-recall@32 of cost on the nine main logs", means["cost"][1], 0.32)
    targets.finish()


if __name__ == "__main__":
    main()

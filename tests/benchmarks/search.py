"""How near `tune` comes to the minima of test functions, and to trade-off fronts, beside Optuna in the same run.

Usage: search.py [--seeds N] [--only NAME...] [--peers SAMPLER...] [--gemm LOG]. The peers need Optuna and PyTorch.
LOG is Kernel Tuner's cache of GEMM on an A100 with energies, as docs/performance.md describes.
"""

import argparse
import gzip
import json
import math
import os
import random
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any

from measure import PROGRAM, machine, run
from search_problems import DESIGN, FRONTS, HELD_OUT, Config, Problem

Results = list[Sequence[float]]


def toml_of(problem: Problem) -> str:
    # Each trial hands its configuration to this process through one named pipe, and reads the answer from another.
    lines = ["""run = ["sh", "-c", 'echo "$0" > ask; read -r line < answer; echo "$line"', "{config}"]"""]
    lines += [f"constraints = {json.dumps(problem.constraints)}", "[knobs]"]
    for name, knob in problem.knobs.items():
        fields = (
            ", ".join(f"{key} = {json.dumps(value)}" for key, value in knob.items()) if isinstance(knob, dict) else ""
        )
        lines.append(f"{name} = {{ {fields} }}" if fields else f"{name} = {json.dumps(knob)}")
    return "\n".join([*lines, "[objectives]", *(f'f{at} = "minimize"' for at in range(problem.objectives))])


def with_foldsight(problem: Problem, budget: int, seed: int) -> tuple[Results, float]:
    """The successful trials' results, and the CPU time of the program with all the shells that it ran."""
    results: Results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "space.toml").write_text(toml_of(problem))
        for pipe in ("ask", "answer"):
            os.mkfifo(folder / pipe)

        def serve() -> None:
            while question := (folder / "ask").read_text():
                values = problem.measure(json.loads(question))
                results.extend([values] if values else [])
                answer = {f"f{at}": value for at, value in enumerate(values or [math.nan] * problem.objectives)}
                (folder / "answer").write_text(json.dumps(answer) + "\n")

        server = threading.Thread(target=serve, daemon=True)
        server.start()
        usage = run([PROGRAM, "tune", folder / "space.toml", "--budget", budget, "--seed", seed])
        (folder / "ask").write_text("")
        server.join()
    return results, usage.cpu


def with_optuna(sampler: str, problem: Problem, budget: int, seed: int) -> tuple[Results, float]:
    """A failure is told as the worst result so far, and a list of numbers by its positions."""
    import optuna  # noqa: PLC0415
    import torch  # noqa: PLC0415

    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    options = {"population_size": 20} if sampler == "NSGAII" else {}
    study = optuna.create_study(
        directions=["minimize"] * problem.objectives,
        sampler=getattr(optuna.samplers, sampler + "Sampler")(seed=seed, **options),
    )
    results: Results = []
    start = time.process_time()
    spent = 0
    while spent < budget:
        trial = study.ask()
        config: Config = {}
        for name, knob in problem.knobs.items():
            if isinstance(knob, dict) and problem.holds(knob.get("when", "True"), config):
                suggest = trial.suggest_int if isinstance(knob["low"], int) else trial.suggest_float
                config[name] = suggest(name, knob["low"], knob["high"], log=knob.get("log", False))
            elif isinstance(knob, list) and isinstance(knob[0], str):
                config[name] = trial.suggest_categorical(name, knob)
            elif isinstance(knob, list):
                config[name] = knob[trial.suggest_int(name, 0, len(knob) - 1)]
        # What breaks a constraint costs the peer no trial.
        is_valid = all(problem.holds(constraint, config) for constraint in problem.constraints)
        spent += is_valid
        values = problem.measure(config) if is_valid else None
        results.extend([values] if values else [])
        if results:
            study.tell(trial, values or [max(column) for column in zip(*results, strict=True)])
        else:
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
    return results, time.process_time() - start


def random_results(problem: Problem) -> Results:
    draw = random.Random(0)
    return [values for _ in range(4000) if (values := problem.measure(problem.draw(draw)))]


def log_regret(problem: Problem, results: Results) -> float:
    typical = median(values[0] for values in random_results(problem))
    return math.log10(max((min(values[0] for values in results) - problem.least) / (typical - problem.least), 1e-5))


def hypervolume(problem: Problem, results: Results) -> float:
    """The share of the box between the ideal and the reference point that the results dominate."""
    (low_x, low_y), (high_x, high_y) = problem.box
    area, top = 0.0, high_y
    for x, y in sorted(map(tuple, results)):
        if x < high_x and y < top:
            area, top = area + (high_x - x) * (top - y), y
    return area / ((high_x - low_x) * (high_y - low_y))


def gemm_problem(path: Path) -> Problem:
    """Time against energy. A combination that the cache lacks fails. The box ends at the medians."""
    text = gzip.decompress(path.read_bytes()).decode().rstrip().rstrip(",")
    document: dict[str, Any] = json.loads(text if text.endswith("}}}") else text + "}}")
    entries = [entry for entry in document["cache"].values() if isinstance(entry["time"], float)]
    knobs = {name: sorted({entry[name] for entry in entries}) for name in document["tune_params_keys"]}
    knobs = {name: values for name, values in knobs.items() if len(values) > 1}
    table = {tuple(entry[name] for name in knobs): (entry["time"], entry["nvml_energy"]) for entry in entries}
    times, energies = zip(*table.values(), strict=True)
    return Problem(
        knobs,
        lambda config: table.get(tuple(config[name] for name in knobs)),
        box=((min(times), min(energies)), (median(times), median(energies))),
    )


def compare(title: str, problems: dict[str, Problem], peers: Sequence[str], seeds: range) -> None:
    if not problems:
        return
    print(f"\n{title:28}" + "".join(f"{name:>12}" for name in [*problems, "mean", "CPU s"]))
    for tuner in ("foldsight", *peers):
        means, times = [], []
        for problem in problems.values():
            budget, score = (60, log_regret) if problem.objectives == 1 else (100, hypervolume)
            runs = [
                with_foldsight(problem, budget, seed)
                if tuner == "foldsight"
                else with_optuna(tuner, problem, budget, seed)
                for seed in seeds
            ]
            means.append(fmean(score(problem, results) for results, _ in runs))
            times += [cpu for _, cpu in runs]
        print(f"{tuner:28}" + "".join(f"{value:12.3f}" for value in [*means, fmean(means), fmean(times)]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=100, help="the defaults were chosen on seeds below 100")
    parser.add_argument("--only", nargs="*")
    parser.add_argument("--peers", nargs="*", default=["TPE", "GP", "NSGAII"])
    parser.add_argument("--gemm", type=Path)
    options = parser.parse_args()
    print(machine())
    fronts = FRONTS | ({"gemm": gemm_problem(options.gemm)} if options.gemm else {})
    for title, problems, unfit in (
        ("log10 regret", DESIGN, "NSGAII"),
        ("log10 regret, held out", HELD_OUT, "NSGAII"),
        ("hypervolume", fronts, "GP"),
    ):
        chosen = {name: problem for name, problem in problems.items() if not options.only or name in options.only}
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        compare(title, chosen, [peer for peer in options.peers if peer != unfit], seeds)


if __name__ == "__main__":
    main()

"""Test functions with known minima, for search.py. The formulas of the named ones are those of the literature."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import cos, e, exp, log, log2, log10, pi, sin, sqrt
from typing import Any

Config = dict[str, Any]


@dataclass
class Problem:
    """Knobs are written as in a space file. `function` gives a cost, one for each objective, or None for a failure."""

    knobs: dict[str, Any]
    function: Callable[[Config], float | Sequence[float] | None]
    least: float = 0.0
    constraints: list[str] = field(default_factory=list)
    box: Sequence[Sequence[float]] = ()  # With two objectives: the ideal point and the reference point.

    @property
    def objectives(self) -> int:
        return 2 if self.box else 1

    def measure(self, config: Config) -> Sequence[float] | None:
        result = self.function(config)
        return [result] if isinstance(result, float | int) else result

    @staticmethod
    def holds(expression: str, config: Config) -> bool:
        return bool(eval(expression, {}, config))

    def draw(self, source: random.Random) -> Config:
        while True:
            config: Config = {}
            for name, knob in self.knobs.items():
                if isinstance(knob, list):
                    config[name] = source.choice(knob)
                elif self.holds(knob.get("when", "True"), config):
                    low, high = knob["low"], knob["high"]
                    value = exp(source.uniform(log(low), log(high))) if knob.get("log") else source.uniform(low, high)
                    config[name] = round(value) if isinstance(low, int) else value
            if all(self.holds(constraint, config) for constraint in self.constraints):
                return config


def over(bounds: Sequence[tuple[float, float]], function: Callable[..., Any], **more: Any) -> Problem:
    knobs = {f"x{at}": {"low": float(low), "high": float(high)} for at, (low, high) in enumerate(bounds)}
    return Problem(knobs, lambda config: function(*(config[name] for name in knobs)), **more)


def hartmann(widths: Sequence[Sequence[float]], centres: Sequence[Sequence[int]]) -> Callable[..., float]:
    def function(*x: float) -> float:
        distances = [
            sum(width * (value - centre / 1e4) ** 2 for width, value, centre in zip(row, x, middle, strict=True))
            for row, middle in zip(widths, centres, strict=True)
        ]
        return -sum(depth * exp(-far) for depth, far in zip((1, 1.2, 3, 3.2), distances, strict=True))

    return function


def branin(x: float, y: float) -> float:
    return (y - 5.1 * (x / (2 * pi)) ** 2 + 5 * x / pi - 6) ** 2 + (10 - 10 / (8 * pi)) * cos(x) + 10


def rosenbrock(*x: float) -> float:
    return sum(100 * (after - value**2) ** 2 + (1 - value) ** 2 for value, after in zip(x, x[1:], strict=False))


def training(knob: Config) -> float | None:
    """Like a network's validation loss: too long a step diverges, and the dropout changes nothing."""
    best_rate, handicap = {"adam": (-3.0, 0.02), "rmsprop": (-3.4, 0.05), "sgd": (-1.5, 0.0)}[knob["optimizer"]]
    miss = log10(knob["rate"]) - best_rate
    shape = 0.01 * (knob["layers"] - 3) ** 2 + 0.008 * (log2(knob["width"]) - 7) ** 2
    drag = 0.6 * (knob.get("momentum", 0.85) - 0.85) ** 2
    return None if miss > 1.6 else 0.5 - 0.4 * exp(-(miss**2) / 2) + handicap + shape + drag


def levy(*x: float) -> float:
    w = [(value + 3) / 4 for value in x]
    middle = sum((value - 1) ** 2 * (1 + 10 * sin(pi * value + 1) ** 2) for value in w[:-1])
    return sin(pi * w[0]) ** 2 + middle + (w[-1] - 1) ** 2 * (1 + sin(2 * pi * w[-1]) ** 2)


def ackley(*x: float) -> float:
    radius = sqrt(sum(value**2 for value in x) / len(x))
    return 20 + e - 20 * exp(-0.2 * radius) - exp(sum(cos(2 * pi * value) for value in x) / len(x))


def solver(knob: Config) -> float | None:
    """Like an iterative solver's time, with a knob for each of two methods, and a limit on memory."""
    if knob["threads"] * knob["block"] > 6000:
        return None
    own = {
        "direct": 0.5,
        "sor": 6 * (knob.get("omega", 0) - 1.7) ** 2,
        "gmres": 0.1 + 0.2 * log(knob.get("restart", 1) / 40) ** 2,
    }[knob["method"]]
    threads = knob["threads"] / 12
    return float((1 + own) * (1 + 0.1 * log(knob["block"] / 200) ** 2) * (threads + 1 / threads) / 2)


def zdt1(*x: float) -> tuple[float, float]:
    g = 1 + 9 * sum(x[1:]) / (len(x) - 1)
    return x[0], g * (1 - sqrt(x[0] / g))


def fonseca(*x: float) -> list[float]:
    return [1 - exp(-sum((value - sign / sqrt(len(x))) ** 2 for value in x)) for sign in (1, -1)]


# The search's defaults were chosen with these four in view.
DESIGN = {
    "branin": over([(-5, 10), (0, 15)], branin, least=0.397887),
    "hartmann6": over(
        [(0, 1)] * 6,
        hartmann(
            [
                (10, 3, 17, 3.5, 1.7, 8),
                (0.05, 10, 17, 0.1, 8, 14),
                (3, 3.5, 1.7, 10, 17, 8),
                (17, 8, 0.05, 10, 0.1, 14),
            ],
            [
                (1312, 1696, 5569, 124, 8283, 5886),
                (2329, 4135, 8307, 3736, 1004, 9991),
                (2348, 1451, 3522, 2883, 3047, 6650),
                (4047, 8828, 8732, 5743, 1091, 381),
            ],
        ),
        least=-3.32237,
    ),
    "rosenbrock": over([(-2, 2)] * 4, rosenbrock),
    "training": Problem(
        {
            "optimizer": ["adam", "sgd", "rmsprop"],
            "rate": {"low": 1e-6, "high": 1.0, "log": True},
            "momentum": {"low": 0.0, "high": 1.0, "when": "optimizer == 'sgd'"},
            "layers": {"low": 1, "high": 8},
            "width": [2**power for power in range(4, 11)],
            "dropout": {"low": 0.0, "high": 0.5},
        },
        training,
        least=0.1,
    ),
}

HELD_OUT = {
    "camel": over(
        [(-3, 3), (-2, 2)],
        lambda x, y: (4 - 2.1 * x**2 + x**4 / 3) * x**2 + x * y + (4 * y**2 - 4) * y**2,
        least=-1.0316285,
    ),
    "levy4": over([(-10, 10)] * 4, levy),
    "ackley5": over([(-4, 7)] * 5, ackley),
    "solver": Problem(
        {
            "method": ["direct", "sor", "gmres"],
            "omega": {"low": 1.0, "high": 2.0, "when": "method == 'sor'"},
            "restart": {"low": 5, "high": 500, "log": True, "when": "method == 'gmres'"},
            "block": {"low": 8, "high": 2048, "log": True},
            "threads": {"low": 1, "high": 32},
        },
        solver,
        least=1.0,
    ),
}

FRONTS = {
    "zdt1": over([(0, 1)] * 5, zdt1, box=((0, 0), (1.1, 5))),
    "fonseca": over([(-2, 2)] * 3, fonseca, box=((0, 0), (1, 1))),
}

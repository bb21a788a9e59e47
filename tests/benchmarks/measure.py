"""What the benchmarks share: running a command under measurement, and printing figures beside their targets."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "release" / "bin" / "foldsight"

Command = Sequence[str | int | Path]


@dataclass(frozen=True)
class Usage:
    """What one run of a command took, with the processes that it waited for."""

    wall: float  # Seconds.
    cpu: float  # Seconds, user and system.
    peak_mb: float  # Largest resident set, in units of 10^6 bytes.
    output: str


def run(command: Command, environment: Mapping[str, str] | None = None) -> Usage:
    """Runs the command, with these additions to the environment. Raises RuntimeError if it fails.

    Linux starts a child's peak at its parent's, so make large inputs piece by piece or in another process.
    """
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors, env={**os.environ, **(environment or {})})
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} ended with status {process.returncode}:\n{errors.read()}")
        return Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6, output.read())


def best(runs: Sequence[Usage]) -> Usage:
    """The least times, since other work on the machine only adds to them, and the largest peak."""
    return Usage(
        min(usage.wall for usage in runs),
        min(usage.cpu for usage in runs),
        max(usage.peak_mb for usage in runs),
        runs[-1].output,
    )


def best_of(repeats: int, command: Command, environment: Mapping[str, str] | None = None) -> Usage:
    return best([run(command, environment) for _ in range(repeats)])


def machine() -> str:
    """The hardware and its load, to print above the figures."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    return f"{model}, {len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}"


class Targets:
    """Prints each figure beside its target, and remembers whether all were met."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def at_least(self, name: str, value: float, target: float) -> None:
        self._note(name, value, f"at least {target:g}", value >= target)

    def at_most(self, name: str, value: float, target: float) -> None:
        self._note(name, value, f"at most {target:g}", value <= target)

    def finish(self) -> None:
        """Ends the process, with status 1 if a target was missed."""
        sys.exit(f"Missed: {'; '.join(self.missed)}" if self.missed else 0)

    def _note(self, name: str, value: float, target: str, met: bool) -> None:
        print(f"{name}: {value:.2f} (target: {target}){'' if met else '  MISSED'}", flush=True)
        if not met:
            self.missed.append(name)

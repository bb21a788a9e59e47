"""Runs clang-tidy over every C++ file of the project whose inputs have changed since it last passed.

Most of clang-tidy's time goes into the libraries' headers, so files are checked in the units that the build compiles.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "foldsight" / "tidy"
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]

Flags = tuple[str, ...]


def flags_of(command: str) -> Flags:
    """Only those that decide what the code means. Clang cannot read GCC's precompiled headers."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return tuple(word for word in words if word.startswith(("-D", "-I", "-isystem", "-std=", "-fPIC")))


@cache
def inputs_of(path: Path) -> frozenset[Path]:
    named = [ROOT / name for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)]
    return frozenset([path]).union(*(inputs_of(header) for header in named if header.exists()))


def sources_of(unit: Path) -> frozenset[Path]:
    """Without the unit itself if the build wrote it, since it then holds the paths of one checkout."""
    return inputs_of(unit) - {unit} if unit.suffix == ".cxx" else inputs_of(unit)


def stamp_of(unit: Path) -> Path:
    contents = [file.read_bytes() for file in [ROOT / ".clang-tidy", *sorted(sources_of(unit))]]
    return PASSED / hashlib.sha256(b"\0".join(contents)).hexdigest()


def check(unit: Path, flags: Flags) -> str:
    """Returns the complaints."""
    stamp = stamp_of(unit)
    if stamp.exists():
        return ""
    result = subprocess.run([*TIDY, str(unit), "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return result.stdout or result.stderr
    stamp.touch()
    return ""


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    files = {file for top in ("core", "ui", "app", "resources", "tests") for file in (ROOT / top).rglob("*.cpp")}
    units = {
        Path(entry["file"]): flags_of(entry["command"])
        for entry in json.loads((build / "compile_commands.json").read_text())
        if inputs_of(Path(entry["file"])) & files
    }
    # What this build leaves out, such as the fuzzers, is checked with core's flags.
    plain = next(flags for unit, flags in units.items() if unit.is_relative_to(ROOT / "core"))
    units |= dict.fromkeys(sorted(files.difference(*map(inputs_of, units))), plain)
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(check, units, units.values()):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

"""Runs clang-tidy over every C++ file of the project whose inputs have changed since it last passed.

Most of clang-tidy's time goes into the libraries' headers, so files are checked in batches, each as one translation
unit. Two files with a private name in common are kept apart, and a batch that still does not compile is halved.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "foldsight" / "tidy"
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
BATCH = 16

Flags = tuple[str, ...]


def flags_of(command: str) -> Flags:
    """Only those that decide what the code means. Clang cannot read GCC's precompiled headers."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return tuple(word for word in words if word.startswith(("-D", "-I", "-isystem", "-std=", "-fPIC")))


@cache
def inputs_of(path: Path) -> frozenset[Path]:
    named = [ROOT / name for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)]
    return frozenset([path]).union(*(inputs_of(header) for header in named if header.exists()))


def stamp_of(path: Path) -> Path:
    contents = [file.read_bytes() for file in [ROOT / ".clang-tidy", *sorted(inputs_of(path))]]
    return PASSED / hashlib.sha256(b"\0".join(contents)).hexdigest()


def private_names(path: Path) -> set[str]:
    blocks = re.findall(r"^namespace \{$(.*?)^\} // namespace$", path.read_text(), re.MULTILINE | re.DOTALL)
    return {
        name
        for block in blocks
        for name in re.findall(r"^[\w\[].*?(\w+)(?: final)? ?(?:[({=]|: )", block, re.MULTILINE)
    }


def batches_of(files: list[Path]) -> list[list[Path]]:
    batches: list[tuple[list[Path], set[str]]] = []
    for file in files:
        names = private_names(file)
        batch = next((batch for batch in batches if len(batch[0]) < BATCH and not batch[1] & names), None)
        if batch is None:
            batches.append(batch := ([], set()))
        batch[0].append(file)
        batch[1].update(names)
    return [members for members, _ in batches]


def check(files: list[Path], flags: Flags) -> str:
    """Returns the complaints."""
    stamps = {file: stamp_of(file) for file in files}
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        for file in files:
            batch.write(f'#include "{file}" // NOLINT(bugprone-suspicious-include)\n')
        batch.flush()
        unit = batch.name if len(files) > 1 else str(files[0])
        result = subprocess.run([*TIDY, unit, "--", *flags], capture_output=True, text=True, check=False)
    if len(files) > 1 and "[clang-diagnostic-error]" in result.stdout:
        return check(files[::2], flags) + check(files[1::2], flags)
    if result.returncode != 0:
        return result.stdout or result.stderr
    for stamp in stamps.values():
        stamp.touch()
    return ""


def main(build: Path) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    commands = {
        Path(entry["file"]): entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())
    }
    plain = next(command for file, command in commands.items() if file.is_relative_to(ROOT / "core"))
    batches: list[tuple[list[Path], Flags]] = []
    for top in ("core", "ui", "app", "resources", "tests"):
        files = [file for file in sorted((ROOT / top).rglob("*.cpp")) if not stamp_of(file).exists()]
        for batch in [[file] for file in files] if top == "tests" else batches_of(files):  # Each test is a program.
            flags = dict.fromkeys(flag for file in batch for flag in flags_of(commands.get(file, plain)))
            batches.append((batch, tuple(flags)))
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(lambda batch: check(*batch), batches):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

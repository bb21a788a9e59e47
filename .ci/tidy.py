"""Runs clang-tidy over every C++ file of the project whose inputs have changed since it last passed.

Most of clang-tidy's time goes into the libraries' headers, so the files of a folder are checked together, as one
translation unit. Where they cannot be, because two use the same private name, the batch is halved.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "foldsight" / "tidy"
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
BATCH = 12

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


def check(files: list[Path], flags: Flags) -> str:
    """Returns the complaints."""
    stamps = {file: stamp_of(file) for file in files}
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        batch.writelines(f'#include "{file}" // NOLINT(bugprone-suspicious-include)\n' for file in files)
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
    commands = {Path(entry["file"]): entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())}
    plain = next(command for file, command in commands.items() if file.is_relative_to(ROOT / "core"))
    alike: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for top in ("core", "ui", "app", "resources", "tests"):
        for file in sorted((ROOT / top).rglob("*.cpp")):
            if not stamp_of(file).exists():
                alone = top == "tests"  # Each is a program.
                alike[file if alone else file.parent, flags_of(commands.get(file, plain))].append(file)
    batches = [(files[at : at + BATCH], flags) for (_, flags), files in alike.items() for at in range(0, len(files), BATCH)]
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(lambda batch: check(*batch), batches):
            print(complaints, end="", flush=True)
            failed = failed or bool(complaints)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

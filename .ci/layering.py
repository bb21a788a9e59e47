"""Fails if a file includes what its layer may not. docs/architecture.md explains the layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

MODELS = ["core/base", "core/data", "core/tensor", "core/metrics", "core/models"]
MAY_INCLUDE = {
    "core/base": [],
    "core/data": ["core/base"],
    "core/io": ["core/base", "core/data"],
    "core/tensor": ["core/base"],
    "core/metrics": ["core/base"],
    "core/models": MODELS,
    "core/validation": MODELS,
    "core/tuning": [*MODELS, "core/validation"],
    "core/study": ["core"],
    "ui": ["core"],
    "app/cli": ["core"],
    "app/mpi": ["core", "app/cli"],
    "app": ["core", "ui"],
}
# A library's headers, and the only folder that may see them.
CONFINED = {
    r"Q[A-Z]\w+|Qt\w+.*|qcustomplot\.h": "ui",
    r"xgboost/.*": "core/models",
    r"mpi\.h": "app/mpi",
    r"sqlite3\.h": "core/study",
    r"CLI/.*": "app/cli",
}


def breaches(name: str, text: str) -> Iterator[str]:
    layer = next((layer for layer in MAY_INCLUDE if name.startswith(layer + "/")), None)
    if layer is None:
        yield f"{name}: its folder is in no layer"
        return
    for bracket, header in re.findall(r'^#include ([<"])(.+?)[>"]', text, re.MULTILINE):
        if bracket == '"' and not any(header.startswith(folder + "/") for folder in [layer, *MAY_INCLUDE[layer]]):
            yield f"{name}: {layer} may not include {header}"
        for pattern, home in CONFINED.items():
            if re.fullmatch(pattern, header) and not name.startswith(home + "/"):
                yield f"{name}: only {home} may include {header}"


def main() -> int:
    files = [path for top in ("core", "ui", "app") for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")]
    found = [line for path in sorted(files) for line in breaches(str(path.relative_to(ROOT)), path.read_text())]
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

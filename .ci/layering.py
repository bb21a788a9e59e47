"""Fails if a file includes what its layer may not, or two define one type. docs/architecture.md explains the layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

BASE = ["core/base", "core/settings"]
MODELS = [*BASE, "core/data", "core/tensor", "core/metrics", "core/models"]
VALIDATION = [*MODELS, "core/cluster", "core/validation"]
STUDY = [*VALIDATION, "core/io"]
REPORT = [*STUDY, "core/explain", "core/explore", "core/tuning", "core/study", "core/search"]
MAY_INCLUDE = {
    "core/base": [],
    "core/settings": BASE,
    "core/data": BASE,
    "core/io": [*BASE, "core/data"],
    "core/tensor": BASE,
    "core/metrics": BASE,
    "core/models": MODELS,
    "core/cluster/jobs": ["core"],
    "core/cluster": BASE,
    "core/validation": [*VALIDATION, "core/io"],  # The table of settings has the reading options too.
    "core/explain": VALIDATION,
    "core/explore": [*VALIDATION, "core/explain"],
    "core/tuning": [*VALIDATION, "core/io"],
    "core/study/figure.h": ["core/report"],  # These two only forward, for programs written against 0.1.
    "core/study/figures": ["core/report", "core/study"],
    "core/study": STUDY,
    "core/search": [*VALIDATION, "core/study", "core/tuning"],
    "core/report": REPORT,
    "core/lessons": [*REPORT, "core/report"],
    "ui": ["core"],
    "app/cli": ["core"],
    "app/mpi": ["core", "app/cli"],
    "app": ["core", "ui"],
}
# A library's headers, and the only folders that may see them.
CONFINED = {
    r"Q[A-Z]\w+|Qt\w+.*|qcustomplot\.h": "ui",
    r"xgboost/.*": "core/models",
    r"mpi\.h": "app/mpi",
    r"sqlite3\.h": "core/(study|io/tables)",
    r"(archive|duckdb|expat|xlsxwriter)\.h": "core/io",
    r"CLI/.*": "app/cli",
}
TYPE_DEFINITION = re.compile(r"(?:template <.*> )?(?:struct|class|enum class) ([\w:]+)[^;]*\{")


def breaches(name: str, text: str) -> Iterator[str]:
    layer = next((layer for layer in MAY_INCLUDE if f"{name}/".startswith(layer + "/")), None)
    if layer is None:
        yield f"{name}: its folder is in no layer"
        return
    for bracket, header in re.findall(r'^#include ([<"])(.+?)[>"]', text, re.MULTILINE):
        if bracket == '"' and not any(header.startswith(folder + "/") for folder in [layer, *MAY_INCLUDE[layer]]):
            yield f"{name}: {layer} may not include {header}"
        for pattern, home in CONFINED.items():
            if re.fullmatch(pattern, header) and not re.match(home + "/", name):
                yield f"{name}: only {home} may include {header}"


def public_types(text: str) -> Iterator[str]:
    scopes: list[str] = []
    for line in text.splitlines():
        if opening := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            scopes.append(opening[1])
        elif line.startswith("} // namespace"):
            scopes.pop()
        elif all(scopes) and (kind := TYPE_DEFINITION.match(line)):
            yield "::".join([*scopes, kind[1]])


def namesakes(texts: dict[str, str]) -> Iterator[str]:
    """Two types of one name compile and link in silence, and then run each other's code."""
    homes: dict[str, str] = {}
    for name, text in texts.items():
        for kind in public_types(text):
            if homes.setdefault(kind, name) != name:
                yield f"{name}: {kind} is also defined in {homes[kind]}"


def main() -> int:
    files = [path for top in ("core", "ui", "app") for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")]
    texts = {str(path.relative_to(ROOT)): path.read_text() for path in sorted(files)}
    found = [line for name, text in texts.items() for line in breaches(name, text)] + list(namesakes(texts))
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

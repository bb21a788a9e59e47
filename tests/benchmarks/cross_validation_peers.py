"""The Python side of cross_validation.py. Each call is a process of its own, and imports only what it needs.

A table has the features, the target `y` and the column `fold`.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

FOLDS = 5
GRID: dict[str, list[float]] = {"max_depth": [3, 4, 5, 6], "learning_rate": [0.1, 0.2, 0.3]}


def make_table(path: Path, rows: int, width: int, classes: bool = False) -> None:
    """Normal features, and a target with a product, a sine, seven linear terms and noise. Also as raw float32."""
    import numpy as np
    import pyarrow.csv

    random = np.random.default_rng(0)
    x = random.normal(size=(width, rows)).round(5)
    y = x[0] * x[1] + np.sin(x[2]) + 0.3 * x[3:10].sum(axis=0) + 0.5 * random.normal(size=rows)
    if classes:
        y = (y > 0).astype(float)
    columns = {f"x{at}": x[at] for at in range(width)} | {"y": y.round(5), "fold": random.permutation(rows) % FOLDS}
    pyarrow.csv.write_csv(pyarrow.table(columns), path)
    np.stack(list(columns.values()), axis=1, dtype=np.float32).tofile(path.with_suffix(".f32"))


def scikit_learn(path: Path, rounds: int, threads: int) -> None:
    import pandas
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from xgboost import XGBRegressor

    table = pandas.read_csv(path)
    folds, target = PredefinedSplit(table.pop("fold")), table.pop("y")
    model = XGBRegressor(n_estimators=rounds, n_jobs=threads)
    cross_val_predict(model, table, target, cv=folds).tofile(path.with_suffix(".scikit-learn"))


def grid_search(path: Path, rounds: int, threads: int) -> None:
    import pandas
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from xgboost import XGBRegressor

    table = pandas.read_csv(path)
    folds, target = PredefinedSplit(table.pop("fold")), table.pop("y")
    model = XGBRegressor(n_estimators=rounds, n_jobs=1)
    GridSearchCV(model, GRID, cv=folds, n_jobs=threads, refit=False).fit(table, target)


def xgb_cv(path: Path, rounds: int, threads: int) -> None:
    """It gives scores only, and no predictions."""
    import numpy as np
    import pandas
    import xgboost

    table = pandas.read_csv(path)
    fold, target = table.pop("fold").to_numpy(), table.pop("y")
    folds = [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(FOLDS)]
    xgboost.cv({"nthread": threads}, xgboost.DMatrix(table, target), rounds, folds=folds)


if __name__ == "__main__":
    jobs: dict[str, Callable[[Path, int, int], None]] = {
        "values": make_table,
        "classes": partial(make_table, classes=True),
        "scikit-learn": scikit_learn,
        "grid": grid_search,
        "xgb.cv": xgb_cv,
    }
    jobs[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))

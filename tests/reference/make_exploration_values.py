"""Writes exploration.json: associations, components and partial dependence by SciPy and scikit-learn."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.inspection import partial_dependence
from sklearn.preprocessing import scale

HERE = Path(__file__).parent
FOLDS = 3
ROUNDS = 20


def example(name: str) -> pd.DataFrame:
    return pd.read_csv(HERE.parent.parent / "resources" / "examples" / name, float_precision="round_trip")


def effect(name: str, features: list[str]) -> dict[str, Any]:
    """Row r is in fold r mod 3. Each model is asked about the rows that it held out, and of the second class."""
    table = example(name)
    inputs, target = table.iloc[:, :-1].astype(float), table.iloc[:, -1]
    points = 30 if len(features) == 1 else 12
    shares = (2 * np.arange(points) + 1) * len(table) // (2 * points)
    values = {feature: np.unique(np.sort(inputs[feature])[shares]) for feature in features}
    classifies = name != "diabetes.csv"
    labels = np.unique(target, return_inverse=True)[1] if classifies else target.to_numpy()
    means = np.zeros([len(each) for each in values.values()])
    for fold in range(FOLDS):
        held = np.arange(len(table)) % FOLDS == fold
        model = (xgb.XGBClassifier if classifies else xgb.XGBRegressor)(n_estimators=ROUNDS)
        model.fit(inputs[~held], labels[~held])
        found = partial_dependence(model, inputs[held], features, custom_values=values, method="brute")
        means += found["average"][1 if classifies else 0] * held.mean()
    return {
        "file": name,
        "features": features,
        "values": [each.tolist() for each in values.values()],
        "means": np.round(means.T.ravel(), 7).tolist(),
    }


def associations() -> dict[str, float]:
    """Of wine.csv. The test blanks every fifth cell of the second column, and cuts magnesium into bands of 25."""
    table = example("wine.csv")
    first, second, classes = table.iloc[:, 0], table.iloc[:, 1].mask(table.index % 5 == 0), table.iloc[:, -1]
    rows = len(table)
    explained = stats.kruskal(*(first[classes == each] for each in classes.unique())).statistic / (rows - 1)
    phi = stats.chi2_contingency(pd.crosstab(table["magnesium"] // 25, classes)).statistic / rows
    bands = (table["magnesium"] // 25).nunique()
    return {
        "spearman": stats.spearmanr(first, second, nan_policy="omit").statistic,
        "ratio": np.sqrt(1 - (1 - explained) * (rows - 1) / (rows - 3)),
        "cramer": np.sqrt((phi - (bands - 1) * 2 / (rows - 1)) / (2 - 4 / (rows - 1))),
    }


def components() -> dict[str, Any]:
    inputs = scale(example("wine.csv").iloc[:, :-1])
    fitted = PCA(2).fit(inputs)
    return {"shares": fitted.explained_variance_ratio_.tolist(), "scores": fitted.transform(inputs)[::20].T.tolist()}


if __name__ == "__main__":
    asked = [("diabetes.csv", ["bmi"]), ("wine.csv", ["alcohol"]), ("wine.csv", ["flavanoids", "proline"])]
    effects = [effect(*each) for each in asked]
    found = {"xgboost": xgb.__version__, "effects": effects, "associations": associations(), "components": components()}
    (HERE / "exploration.json").write_text(json.dumps(found) + "\n")

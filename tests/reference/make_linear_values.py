"""Writes linear.json: scikit-learn's ridge and logistic regression on the examples, for the model linear."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent
PENALTY = 3.0
EVERY = 23


def fitted(name: str, scaling: str) -> dict[str, Any]:
    """Row r weighs 1 + r mod 3. Every 23rd row's prediction is kept, and the coefficients in the columns' units."""
    table = pd.read_csv(HERE.parent.parent / "resources" / "examples" / name)
    features, target = table.iloc[:, :-1].to_numpy(), table.iloc[:, -1]
    weights = 1.0 + np.arange(len(table)) % 3
    scaler = StandardScaler(with_std=scaling == "standard").fit(features)
    inputs = scaler.transform(features)
    classifier = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky", tol=1e-12)
    model = Ridge(alpha=PENALTY) if name == "diabetes.csv" else classifier
    model.fit(inputs, target, sample_weight=weights / weights.mean())
    predicted = model.predict_proba(inputs) if model is classifier else model.predict(inputs)[:, None]
    coefficients = np.atleast_2d(model.coef_) / (scaler.scale_ if scaling == "standard" else 1)
    return {
        "table": name,
        "scaling": scaling,
        "predictions": predicted[::EVERY, -len(coefficients) :].tolist(),
        "coefficients": coefficients.T.tolist(),
    }


def main() -> None:
    tables = ("diabetes.csv", "breast_cancer.csv", "wine.csv")
    cases = [fitted(name, scaling) for name in tables for scaling in ("standard", "none")]
    (HERE / "linear.json").write_text(json.dumps(cases) + "\n")


if __name__ == "__main__":
    main()

"""Writes peers.json: what Python's XGBoost, scikit-learn and SciPy give, for the tests to be held against."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict

HERE = Path(__file__).parent
FOLDS = 3
ROUNDS = 20
EVERY = 23


def held_out(name: str) -> dict[str, Any]:
    """Row r is in fold r mod 3. Every 23rd row's prediction is kept."""
    table = pd.read_csv(HERE.parent.parent / "resources" / "examples" / name, float_precision="round_trip")
    features, target = table.iloc[:, :-1], table.iloc[:, -1]
    folds = PredefinedSplit(np.arange(len(table)) % FOLDS)
    if name == "diabetes.csv":
        predicted = cross_val_predict(xgb.XGBRegressor(n_estimators=ROUNDS), features, target, cv=folds)
    else:
        classes = np.unique(target, return_inverse=True)[1]
        model = xgb.XGBClassifier(n_estimators=ROUNDS)
        predicted = cross_val_predict(model, features, classes, cv=folds, method="predict_proba")
    return {"file": name, "predictions": np.round(predicted[::EVERY].astype(float), 7).tolist()}


def scored() -> dict[str, Any]:
    """Metrics on seeded numbers with many ties."""
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 40)
    weights = random.integers(1, 5, (40, 3)) + 2 * np.eye(3)[truth]
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    labels = random.integers(0, 9, 40).astype(float)
    scores = labels + random.integers(-4, 5, 40)
    votes, is_second, second = probabilities.argmax(axis=1), truth == 1, probabilities[:, 1]
    return {
        "truth": truth.tolist(),
        "probabilities": probabilities.ravel().tolist(),
        "labels": labels.tolist(),
        "scores": scores.tolist(),
        "metrics": {
            "accuracy": metrics.accuracy_score(truth, votes),
            "auc": metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
            "log_loss": metrics.log_loss(truth, probabilities),
            "f1_macro": metrics.f1_score(truth, votes, average="macro"),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, votes),
            "average_precision": metrics.average_precision_score(np.eye(3)[truth], probabilities),
            "brier": metrics.brier_score_loss(truth, probabilities),
            "rmse": metrics.root_mean_squared_error(labels, scores),
            "mae": metrics.mean_absolute_error(labels, scores),
            "r2": metrics.r2_score(labels, scores),
            "spearman": stats.spearmanr(scores, labels).statistic,
            "kendall": stats.kendalltau(scores, labels).statistic,
        },
        "second_against_rest": {
            "balanced_accuracy": metrics.balanced_accuracy_score(is_second, second > 0.5),
            "average_precision": metrics.average_precision_score(is_second, second),
            "brier": metrics.brier_score_loss(is_second, second),
        },
        "mape_off_zero": metrics.mean_absolute_percentage_error(labels - 3.5, scores),
    }


if __name__ == "__main__":
    names = ["breast_cancer.csv", "wine.csv", "digits.csv", "diabetes.csv"]
    values = {"xgboost": xgb.__version__, "held_out": [held_out(name) for name in names], "scored": scored()}
    (HERE / "peers.json").write_text(json.dumps(values) + "\n")

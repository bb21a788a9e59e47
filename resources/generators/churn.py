"""Writes the examples churn.csv and churn_new.csv: made-up subscribers, and whether each left within a year."""

import csv
import math
import random
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
KNOWN = 2000
NEW = 200

# Each choice's share of the customers, and what it adds to the log odds of leaving.
CONTRACTS = {"monthly": (0.55, 0.9), "one year": (0.25, -0.7), "two years": (0.2, -1.8)}
PAYMENTS = {"card": (0.45, 0.0), "direct debit": (0.35, -0.3), "invoice": (0.2, 0.6)}


def pick(source: random.Random, choices: dict[str, tuple[float, float]]) -> str:
    return source.choices(list(choices), [share for share, _ in choices.values()])[0]


def customer(source: random.Random, number: int) -> dict[str, object]:
    contract, payment = pick(source, CONTRACTS), pick(source, PAYMENTS)
    months = min(96, 1 + int(source.expovariate(1 / (18 if contract == "monthly" else 36))))
    charge = max(15, source.gauss(58, 20))
    calls = int(source.expovariate(1 / 1.8))
    usage = source.lognormvariate(3, 0.7)
    odds = (
        -2.1
        + CONTRACTS[contract][1]
        + PAYMENTS[payment][1]
        - 0.7 * math.log(months / 12)
        + 0.035 * (charge - 58) * (1 if contract == "monthly" else 0.3)
        + 0.45 * max(0, calls - 1)
        + 1.3 * (usage < 9)
    )
    return {
        "customer_id": f"C{number}",
        "months": months,
        "contract": contract,
        "payment": payment,
        "monthly_charge": f"{charge:.2f}",
        "usage_gb": f"{usage:.1f}" if source.random() > 0.03 else "",
        "support_calls": calls,
        "age": source.randint(18, 80),
        "churned": "yes" if source.random() < 1 / (1 + math.exp(-odds)) else "no",
    }


def write(name: str, rows: list[dict[str, object]], columns: list[str]) -> None:
    with (EXAMPLES / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    source = random.Random(0)
    rows = [customer(source, number) for number in source.sample(range(10_000, 100_000), KNOWN + NEW)]
    columns = list(rows[0])
    write("churn.csv", rows[:KNOWN], columns)
    write("churn_new.csv", rows[KNOWN:], columns[:-1])


if __name__ == "__main__":
    main()

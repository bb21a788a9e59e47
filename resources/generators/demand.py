"""Writes the examples demand.csv and demand_next_month.csv: a bakery's daily sales, which are made up.

Sales follow the weekday, the season, the weather, promotions and a slow drift, with noise in proportion to their level.
Nothing in the table tells the drift, so shuffled folds, which see each day's neighbours, flatter a model.
"""

import csv
import datetime
import math
import random
from pathlib import Path

FIRST_DAY = datetime.date(2022, 6, 1)
FIRST_UNKNOWN_DAY = datetime.date(2025, 6, 1)
UNKNOWN_DAYS = 30
WEEKDAY_FACTORS = [0.85, 0.85, 0.9, 0.95, 1.15, 1.45, 1.1]
HOLIDAYS = {(1, 1), (5, 1), (12, 24), (12, 25), (12, 26), (12, 31)}
HEADER = ["date", "temperature", "weather", "promotion", "holiday", "loaves"]


def make_rows() -> list[list[object]]:
    generator = random.Random(1)
    rows: list[list[object]] = []
    drift = warm_spell = 0.0
    for index in range((FIRST_UNKNOWN_DAY - FIRST_DAY).days + UNKNOWN_DAYS):
        day = FIRST_DAY + datetime.timedelta(days=index)
        summer = -math.cos(2 * math.pi * (day.timetuple().tm_yday - 15) / 365.25)
        drift = 0.97 * drift + generator.gauss(0, 0.017)
        warm_spell = 0.7 * warm_spell + generator.gauss(0, 2.2)
        weather = generator.choices(["sunny", "cloudy", "rain"], [0.35 + 0.15 * summer, 0.4, 0.25])[0]
        promotion = generator.random() < 0.12
        holiday = (day.month, day.day) in HOLIDAYS
        level = (
            (200 + 0.02 * index)
            * WEEKDAY_FACTORS[day.weekday()]
            * math.exp(drift - 0.12 * summer - 0.008 * warm_spell)
            * (0.85 if weather == "rain" else 1)
            * (1.3 if promotion else 1)
            * (0.55 if holiday else 1)
        )
        temperature = round(11 + 9 * summer + warm_spell, 1)
        loaves = round(level * math.exp(generator.gauss(0, 0.05)))
        rows.append([day, temperature, weather, "yes" if promotion else "no", "yes" if holiday else "no", loaves])
    return rows


def write(name: str, rows: list[list[object]]) -> None:
    with (Path(__file__).resolve().parent.parent / "examples" / name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def main() -> None:
    rows = make_rows()
    write("demand.csv", [[*HEADER], *rows[:-UNKNOWN_DAYS]])
    write("demand_next_month.csv", [[*HEADER[:-1]], *(row[:-1] for row in rows[-UNKNOWN_DAYS:])])


if __name__ == "__main__":
    main()

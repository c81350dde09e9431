"""What each feature group is worth, on the development years: `python -m benchmarks.ablation [HOME]`."""

import sys

import pandas as pd

from marquee.evaluation.backtest import DEVELOPMENT_YEARS, backtest
from marquee.evaluation.metrics import errors_by
from marquee.features.groups import GROUPS
from marquee.features.missing_inputs import without
from marquee.features.table import FEATURES
from marquee.models.forecaster import Forecaster
from marquee.storage.home import Settings
from marquee.storage.store import Store


def errors(features: pd.DataFrame) -> str:
    rows = backtest(Forecaster(), features, years=DEVELOPMENT_YEARS)
    found = errors_by(rows, ["days_ahead", "theaters_known"]).set_index(["days_ahead", "theaters_known"])
    return " | ".join(
        "{median_error:.1%} | {log_rmse:.3f}".format_map(found.loc[case]) for case in [(1, True), (30, False)]
    )


def main(home: str | None = None) -> None:
    # Wide releases only: quicker, and the groups' worth is not mixed with that of telling wide from limited.
    features = Store(Settings.load(home=home).home).read(FEATURES, where={"market": ["US"]})
    features = features.query("wide == 1 and 2004 <= year <= 2023 and days_ahead in (1, 30)")
    print("| Left out | 1 day ahead | Log RMSE | 30 days, no count | Log RMSE |\n|---|---|---|---|---|")
    print(f"| nothing | {errors(features)} |", flush=True)
    for group in [group for group in GROUPS if group != "theaters"]:
        print(f"| {group} | {errors(without(features, [group]))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

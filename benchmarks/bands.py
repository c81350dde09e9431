"""Whether the opening forecasts are true in each band of size: `python -m benchmarks.bands HOME`.

The median of actual over forecast should be near 1, and the range should hold four in five. All US releases count, also
limited ones that were forecast too high.
"""

import sys

import numpy as np
import pandas as pd

from marquee.api import Marquee
from marquee.evaluation.summary import period_of

_BANDS = {"$1-5M": 5e6, "$5-15M": 15e6, "above": np.inf}


def main(home: str) -> None:
    rows = Marquee(home).table("backtest").query("market == 'US' and days_ahead in (1, 30)")
    rows = rows[rows["theaters_known"] == (rows["days_ahead"] == 1)]
    rows = rows.assign(
        period=rows["release_date"].dt.year.map(period_of),
        band=pd.cut(rows["forecast"], [1e6, *_BANDS.values()], labels=list(_BANDS)),
        ratio=rows["actual"] / rows["forecast"],
        held=rows["actual"].between(rows["low"], rows["high"]),
    ).query("period in ('2017-2019', '2022-2024')")
    measures = {
        "films": ("ratio", "size"),
        "actual_over_forecast": ("ratio", "median"),
        "coverage": ("held", "mean"),
    }
    print(rows.groupby(["days_ahead", "period", "band"]).agg(**measures).round(2).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The measures of a forecast's error."""

import numpy as np
import pandas as pd


def errors_by(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The error measures of `forecast` against `actual`, and the coverage of `low` to `high`."""
    ratio = rows["forecast"].clip(lower=1) / rows["actual"]
    inside = rows["actual"].between(rows["low"], rows["high"]).astype(float).where(rows["low"].notna())
    measures = rows[by].assign(
        error=(ratio - 1).abs(),
        squared=np.log(ratio) ** 2,
        off=ratio - 1,
        inside=inside,
        missed=(rows["forecast"] - rows["actual"]).abs(),
        actual=rows["actual"],
    )
    summary = measures.groupby(by, dropna=False).agg(
        films=("error", "size"),
        median_error=("error", "median"),
        mean_error=("error", "mean"),
        log_rmse=("squared", "mean"),
        bias=("off", "median"),
        coverage=("inside", "mean"),
        share_missed=("missed", "sum"),
        actual=("actual", "sum"),
    )
    summary["share_missed"] /= summary.pop("actual")
    return summary.assign(log_rmse=np.sqrt(summary["log_rmse"])).reset_index()

"""A study's figures as rows beside the published ones."""

from collections.abc import Mapping

import pandas as pd

Figures = Mapping[str, Mapping[str, float]]
"""By model, then by metric."""


def result_rows(study: str, ours: Figures, published: Figures, notes: Mapping[str, str]) -> pd.DataFrame:
    """A row for each figure that either side has. `notes` is by model."""
    return pd.DataFrame(
        {
            "study": study,
            "model": model,
            "metric": metric,
            "published": published.get(model, {}).get(metric),
            "ours": ours.get(model, {}).get(metric),
            "note": notes.get(model),
        }
        for model in {**ours, **published}
        for metric in {**ours.get(model, {}), **published.get(model, {})}
    )


def headline(results: pd.DataFrame) -> dict[str, float]:
    """The figures of Marquee's own model, for the asset's page."""
    own = results[results["model"] == "marquee"]
    return dict(zip(own["metric"], own["ours"], strict=True))

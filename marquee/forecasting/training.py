"""Training vintages, of Marquee's forecaster or of any other model."""

from collections.abc import Callable, Sequence

import pandas as pd
from sklearn.base import clone

from marquee.forecasting.vintages import Vintage, plan_vintages
from marquee.models.forecaster import Forecaster
from marquee.models.ranged import RangedEstimator
from marquee.models.trained import Trained
from marquee.tables.forecasts import FORECASTER
from marquee.threads import in_threads


def train(
    model: RangedEstimator,
    vintages: Sequence[Vintage],
    trained_before: Callable[[Vintage], RangedEstimator | None] = lambda _: None,
) -> dict[Vintage, RangedEstimator]:
    """A calibrated clone of the model for each vintage. Earlier ones learn too, as far as the ranges need them."""
    calibrating = list(dict.fromkeys(earlier for vintage in vintages for earlier in vintage.calibrated_by))
    needed = list(dict.fromkeys([*calibrating, *vintages]))

    def learn(vintage: Vintage) -> tuple[RangedEstimator, pd.DataFrame | None]:
        before = trained_before(vintage)
        learnt = clone(model).learn(vintage.seen) if before is None else before
        return learnt, learnt.trials(vintage.unseen) if vintage in calibrating else None

    def calibrate(vintage: Vintage) -> RangedEstimator:
        earlier = [tried[each][1] for each in vintage.calibrated_by]
        return tried[vintage][0].calibrate(
            vintage.seen, pd.concat(earlier, ignore_index=True) if earlier else None
        )

    tried = dict(zip(needed, in_threads(learn, needed), strict=True))
    return dict(zip(vintages, in_threads(calibrate, vintages), strict=True))


def train_forecaster(features: pd.DataFrame, stored: pd.DataFrame, code_version: str = "") -> pd.DataFrame:
    """The forecaster table. A vintage in `stored` is kept if its rows and the code have not changed."""
    models = dict(zip(stored["model_version"], stored["model"], strict=True))

    def trained_before(vintage: Vintage) -> Forecaster | None:
        found = models.get(vintage.model_version)
        return found and Forecaster.from_trained(Trained.from_json(found))

    rows = []
    for market in sorted(features["market"].unique()):  # one at a time, as the trials take memory
        vintages = plan_vintages(features, code_version, [market])
        new = train(
            Forecaster(), [each for each in vintages if each.model_version not in models], trained_before
        )
        models |= {vintage.model_version: model.trained_.to_json() for vintage, model in new.items()}
        rows += [
            {
                "market": vintage.market,
                "trained_through": vintage.trained_through,
                "films": vintage.seen["release_id"].nunique(),
                "unit": vintage.seen["unit"].iloc[0],
                "model_version": vintage.model_version,
                "model": models[vintage.model_version],
            }
            for vintage in vintages
        ]
    return FORECASTER.conform(pd.DataFrame(rows))

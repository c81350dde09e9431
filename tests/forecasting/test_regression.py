import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

from marquee.errors import NotEnoughData
from marquee.models.regression import OpeningRegression
from marquee.studies.pageviews.experiment import fit_daily
from marquee.studies.pageviews.features import cumulative_views
from marquee.tables.catalog import PAGEVIEWS
from tests.helpers import rows_of

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.lognormal([6, 10], 1, (30, 2))
GROSS = COUNTS @ [4000, 20] * RANDOM.lognormal(0, 0.3, 30)


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("one_has_all_views", [False, True])
def test_the_closed_form_equals_refitting(log, one_has_all_views):
    counts = COUNTS * np.c_[np.ones(30), np.arange(30) == 0] if one_has_all_views else COUNTS
    refitted = cross_val_predict(OpeningRegression(log), counts, GROSS, cv=LeaveOneOut())
    assert OpeningRegression(log).fit(counts, GROSS).relative_errors_ == pytest.approx(
        np.abs(refitted / GROSS - 1), rel=1e-5
    )


def test_the_papers_model_has_no_intercept():
    model = OpeningRegression().fit(COUNTS, COUNTS @ [4000, 20])
    assert model.coef_ == pytest.approx([4000, 20])
    assert model.predict([[0, 0]]) == 0


def test_it_passes_the_stock_checks():
    assert {check["status"] for check in check_estimator(OpeningRegression(min_films=2), on_skip=None)} <= {
        "passed",
        "skipped",
    }


def test_a_stored_partition_predicts_and_too_few_films_do_not():
    views = pd.DataFrame(
        {
            "market": "US",
            "day": -1,
            "unit": "USD",
            "opening_theaters": COUNTS[:, 0],
            "views": COUNTS[:, 1],
            "opening_gross": GROSS,
            "release_id": "id",
            "title": "Title",
        }
    )
    fits, errors = fit_daily(
        pd.concat([views, views.head(3).assign(day=-2), views.head(5).assign(unit="GBP")]),
        [("US", -1), ("US", -2)],
    )
    assert fits["films"].tolist() == [30, 3]
    assert len(errors) == 30
    for log in (False, True):
        assert OpeningRegression.from_row(fits.iloc[0], log).predict(COUNTS) == pytest.approx(
            OpeningRegression(log).fit(COUNTS, GROSS).predict(COUNTS)
        )
    with pytest.raises(NotEnoughData, match="not enough data"):
        OpeningRegression.from_row(fits.iloc[1])


def test_cumulative_views_use_one_method_and_end_with_the_counts():
    days = pd.date_range("2020-01-01", "2020-01-20")
    counts = [
        pd.DataFrame({"date": days, "views": 10, "method": "api"}),
        pd.DataFrame({"date": days[:3], "views": 999, "method": "pagecounts-raw"}),
    ]
    pageviews = rows_of(PAGEVIEWS, pd.concat(counts).assign(language="en", article="A", days=1))
    release = pd.DataFrame(
        [
            {
                "language": "en",
                "article": "A",
                "release_date": pd.Timestamp("2020-01-31"),
                "opening_theaters": 1,
            }
        ]
    )
    assert cumulative_views(release, pageviews).set_index("day")["views"].to_dict() == {
        day - 31: 10 * day for day in range(1, 21)
    }

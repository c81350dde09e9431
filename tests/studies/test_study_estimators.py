import pytest
from sklearn.utils.estimator_checks import check_estimator

from marquee.studies.competition.multi_model import MultiModel
from marquee.studies.grnn.model import GRNN, FruitFlyGRNN
from marquee.studies.stacking.model import EarlyStacking


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [MultiModel(), GRNN(), FruitFlyGRNN(generations=5, folds=3), EarlyStacking(trees=3, folds=2)],
    ids=repr,
)
def test_the_numeric_estimators_pass_the_stock_checks(estimator):
    check_estimator(estimator)

import numpy as np
import pandas as pd
import pytest

from marquee.demo.studies import write_study_inputs
from marquee.studies.competition.features import with_reviews
from marquee.studies.competition.joshi import read_joshi
from marquee.studies.competition.sentiwordnet import read_sentiwordnet
from marquee.studies.grnn.experiment import study_films
from marquee.studies.grnn.tmdb_5000 import read_tmdb_5000
from tests.helpers import read_whole


@pytest.fixture(scope="session")
def chinese_films():
    """A fictional market in which the lead actor's number sets the gross, and flops often lack credits."""
    random = np.random.default_rng(0)
    star, year = random.integers(0, 14, 480), np.repeat(np.arange(2007, 2019), 40)
    films = pd.DataFrame(
        {
            "title": [f"影片{number:04}号" for number in range(480)],
            "year": year,
            "release_date": pd.to_datetime(year.astype(str))
            + pd.to_timedelta(random.integers(0, 360, 480), "D"),
            "total_gross": np.round(10 ** (5 + star / 3.6 + random.normal(0, 0.15, 480))),
            "director": [f"Director {number}" for number in random.integers(0, 30, 480)],
            "cast": [f"Star {number}|Extra {random.integers(200)}" for number in star],
            "genres": random.choice(["喜剧", "动作|喜剧", "剧情"], 480),
        }
    )
    films.loc[(star < 3) & (random.random(480) < 0.5), ["director", "cast", "genres"]] = None
    return films


@pytest.fixture(scope="session")
def study_data(tmp_path_factory, chinese_films):
    data = tmp_path_factory.mktemp("study-data")
    write_study_inputs(data, seed=0)
    (data / "boxoffice/CN").mkdir(parents=True)
    chinese_films.to_csv(data / "boxoffice/CN/films.csv", index=False)
    return data


@pytest.fixture(scope="session")
def reviewed(study_data):
    return with_reviews(*read_whole(read_joshi, study_data), read_whole(read_sentiwordnet, study_data))


@pytest.fixture(scope="session")
def budgeted(study_data):
    return study_films(read_whole(read_tmdb_5000, study_data))

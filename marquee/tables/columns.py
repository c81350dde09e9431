"""Columns that several tables share, so that one quantity has one name."""

from marquee.tables.schema import Column

FIRST_YEAR, LAST_YEAR = 1950, 2040

MARKET = Column("market", "text", "The market's code", required=True)
YEAR = Column("year", "integer", "Year of release in the market")
RELEASE_ID = Column("release_id", "text", "Market, normalised title and date", required=True)
TITLE = Column("title", "text", "The film's title", required=True)
RELEASE_DATE = Column("release_date", "date", "First day in the market's cinemas", required=True)
WEEKEND = Column("weekend", "date", "First day of the weekend")
UNIT = Column("unit", "text", "What amounts count: a currency code, or admissions", required=True)
OPENING_GROSS = Column("opening_gross", "number", "Takings of the first weekend", minimum=0)
OPENING_THEATERS = Column("opening_theaters", "number", "Cinemas on the first weekend", minimum=0)
GROSS = Column("gross", "number", "Takings of the period", minimum=0)
THEATERS = Column("theaters", "number", "Cinemas showing the film", minimum=0)
TOTAL_GROSS = Column("total_gross", "number", "Takings of the whole run, where a list gives them", minimum=0)
ESTIMATED = Column("estimated", "flag", "Whether the source marks the figure as an estimate")
DISTRIBUTOR = Column("distributor", "text", "The distributor, as the source spells it")
LANGUAGE = Column("language", "text", "The Wikipedia's language code", required=True)
ARTICLE = Column("article", "text", "Wikipedia article, with underscores for spaces", required=True)
IMDB_ID = Column("imdb_id", "text", "IMDb's id")
FILM_ID = Column("film_id", "text", "The film's record: tmdb:ID or wikidata:ID")
SOURCE = Column("source", "text", "The file or service that the row came from", required=True)
LINE = Column("line", "number", "The line in that file")
DAYS_AHEAD = Column("days_ahead", "integer", "Days from the as-of date to the release")
AS_OF = Column("as_of", "date", "The last day whose facts were used", required=True)
KNOWN_ON = Column("known_on", "date", "The day on which it became known", required=True)
TO_DATE = Column("to_date", "number", "Takings from the release up to this row")
VIEWS = Column("views", "number", "Pageviews", required=True, minimum=0)

BUDGET = Column("budget", "number", "Production budget in US dollars", minimum=0)
GENRES = Column("genres", "text", "Genres, joined by |")
RATING = Column("rating", "text", "Age rating")
DIRECTOR = Column("director", "text", "Directors, joined by |")
CAST = Column("cast", "text", "Cast in billing order, joined by |")
BASED_ON = Column(
    "based_on", "text", "What it was made from, such as a comic, a game, a book or another film"
)
COUNTRIES = Column("countries", "text", "Producing countries, joined by |")
FILM_FACTS = (BUDGET, GENRES, RATING, DIRECTOR, CAST)

# What a list of films may say beside the figures.
LISTED_FACTS = (
    *FILM_FACTS,
    COUNTRIES,
    IMDB_ID,
    Column("expert_forecast", "number", "A published forecast of the opening; a benchmark, never a feature"),
    Column("domestic", "text", "Whether the market's own industry made the film, as the list says it"),
    Column("followers", "text", "Social-media followers of the leading actors, joined by |"),
    Column("awards", "text", "Awards won by the director and then the leading actors, joined by |"),
    Column("release_areas", "text", "Areas where the film is released, joined by |"),
    Column("parent_film", "text", "Title of the film that this one follows"),
)
ACTUAL = Column("actual", "number", "The takings that came", required=True, minimum=0)

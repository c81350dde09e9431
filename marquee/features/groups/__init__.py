"""The forecaster's feature groups, one a module. To add one, write its module and list it here."""

from marquee.features.group import FeatureGroup
from marquee.features.groups import (
    abroad,
    budget,
    companies,
    competition,
    distributor,
    franchise,
    genre,
    kind,
    market,
    oscars,
    pageviews,
    people,
    season,
    source,
    theaters,
)

GROUPS: dict[str, FeatureGroup] = {
    group.name: group
    for group in (
        theaters.GROUP,
        distributor.GROUP,
        budget.GROUP,
        genre.GROUP,
        kind.GROUP,
        franchise.GROUP,
        source.GROUP,
        people.GROUP,
        oscars.GROUP,
        companies.GROUP,
        season.GROUP,
        competition.GROUP,
        market.GROUP,
        abroad.GROUP,
        pageviews.GROUP,
    )
}

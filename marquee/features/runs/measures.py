"""A film's measure beside that of the chart's leaders, who share its week's weather and holidays."""

import numpy as np

from marquee.features.known_runs import KnownRuns, Measure


def beside_leaders(known: KnownRuns, measures: dict[str, Measure]) -> dict[str, np.ndarray]:
    columns: dict[str, np.ndarray] = {}
    for name, measure in measures.items():
        own, theirs = measure(known), known.among_leaders(measure)
        columns |= {name: own, f"{name}_of_leaders": theirs, f"{name}_beyond_leaders": own - theirs}
    return columns


def described_beside_leaders(meanings: dict[str, str]) -> dict[str, str]:
    return {
        name + suffix: text
        for name, meaning in meanings.items()
        for suffix, text in [
            ("", meaning),
            ("_of_leaders", "Its median among the last chart's leaders"),
            ("_beyond_leaders", "The film's, less theirs"),
        ]
    }

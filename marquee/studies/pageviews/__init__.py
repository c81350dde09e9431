"""De Silva and Compton: the opening from theaters and Wikipedia pageviews. Its model is marquee.models.regression."""

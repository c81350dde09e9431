"""The features of a run: a film before one of its weekends, with whatever is known of it by then."""

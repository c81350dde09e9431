"""The four papers, each with its data, features, models, experiment and tables."""

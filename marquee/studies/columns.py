"""Columns that the studies' tables share."""

from marquee.tables.schema import Column

RESULT_COLUMNS = (
    Column("study", "text", "The study's name", required=True),
    Column("model", "text", "The model or variant", required=True),
    Column("metric", "text", "What is measured; shares are fractions of 1", required=True),
    Column("published", "number", "The paper's figure"),
    Column("ours", "number", "Marquee's figure"),
    Column("note", "text", "How the two differ in data or method"),
)
RUNTIME = Column("runtime", "number", "Minutes", minimum=0)
MODEL = Column("model", "text", "The model or variant", required=True)
SETTINGS = Column("settings", "text", "The estimator's parameters, as JSON", required=True)
TRAINING_FILMS = Column("films", "integer", "Films that it is trained on")

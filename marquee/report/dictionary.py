"""The data dictionary, from the schemas. `make docs` writes it to docs/tables.md."""

import sys

from marquee.tables import all_tables
from marquee.tables.schema import Table

_INTRODUCTION = """# Tables

Made from the schemas in `marquee/tables/` by `make docs`. `marquee show TABLE` prints a table. Each is
hive-partitioned Parquet under `MARQUEE_HOME/tables/`, which pandas or DuckDB opens directly:

```python
pandas.read_parquet("marquee-home/tables/releases")
```

Unknown is null, never 0. Columns in bold are never null.
"""


def data_dictionary() -> str:
    return "\n".join([_INTRODUCTION, *map(_section, all_tables().values())])


def _section(table: Table) -> str:
    facts = [table.description]
    facts += [
        f"{label} {', '.join(f'`{name}`' for name in names)}."
        for label, names in [("Key:", table.key), ("Partitioned by", table.partition_by)]
        if names
    ]
    rows = []
    for column in table.columns:
        name = column.name if column.nullable else f"**{column.name}**"
        rows.append("| {} | {} | {} |".format(name, column.kind, column.description.replace("|", r"\|")))
    return "\n".join(
        [
            f"## {table.name}",
            "",
            " ".join(facts),
            "",
            "| Column | Type | Meaning |",
            "|---|---|---|",
            *rows,
            "",
        ]
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(data_dictionary().encode())

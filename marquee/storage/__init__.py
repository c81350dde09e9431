"""The home: Parquet tables, atomic writes, its lock, and its format versions."""

"""Bytes, cells, headers, numbers, dates, workbooks and pages. Nothing here knows of films."""

"""The IFOA-GRNN paper: whether a film takes more than the median."""

"""Wikimedia's pageview dumps: from file names, through lines and cached scans, to whole days of views."""

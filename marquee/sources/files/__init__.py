"""The input folder: one module for each kind of file."""

"""Liao et al.: a film's revenue class before it is made."""

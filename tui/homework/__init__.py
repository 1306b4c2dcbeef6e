"""Handing work in, and marking it."""

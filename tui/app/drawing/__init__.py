"""Lessons, experiments and code as rows of styled text. Drawing only ever reads."""

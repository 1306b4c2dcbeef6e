"""Data sets that the course generates or ships, and readers for the learner's own files."""

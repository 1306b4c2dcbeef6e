"""Lessons, their checker and the learner's progress. Nothing here knows of Textual."""

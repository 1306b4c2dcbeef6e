"""Lessons and courses: reading, checking and exporting them."""

"""The bundled course: one markdown file for each lesson."""

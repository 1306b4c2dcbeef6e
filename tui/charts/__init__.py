"""Figures to terminal cells. Nothing here knows of Textual."""

"""The app: the only part that imports Textual."""

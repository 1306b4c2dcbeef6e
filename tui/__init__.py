"""Logit Lab in the terminal: the app, the command line and the course machinery."""

__version__ = "0.1.0"

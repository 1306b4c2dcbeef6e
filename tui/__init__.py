"""Logit Lab in the terminal: the app, the command line and the course machinery."""

__version__ = "0.2.0"

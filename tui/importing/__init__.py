"""Reading the learner's own tables, runs and texts, and rosters."""

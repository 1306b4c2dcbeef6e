"""What one learner has and is doing. Nothing here needs a terminal."""

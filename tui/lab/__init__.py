"""What a live block sees, and the worker that runs it. Nothing here knows of Textual."""

"""A classroom lab as plain files in a shared folder. Nothing here knows of Textual."""

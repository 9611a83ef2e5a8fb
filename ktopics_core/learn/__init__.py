"""Small demonstrations where the truth is known."""

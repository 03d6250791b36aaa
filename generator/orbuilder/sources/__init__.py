"""From what the user names to descriptors."""

"""The forms in which lists and maps are held, frozen or while they are edited."""

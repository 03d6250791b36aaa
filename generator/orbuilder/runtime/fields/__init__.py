"""One class for each kind of field. Generated accessors are calls to these."""

"""A frozen model of the schemas, in which every public name is settled."""

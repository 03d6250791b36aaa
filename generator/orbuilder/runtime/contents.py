"""How one package was generated. Each has this module with values of its own."""

RUNTIME = ""
EXTERNS: list[str] = []

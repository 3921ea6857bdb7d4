"""The formulas of biographies: kin terms, declared names and dates, read from a folded text."""

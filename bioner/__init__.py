"""People and family ties from Chinese biographies."""

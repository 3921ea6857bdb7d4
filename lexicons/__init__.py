"""Word lists and the character folding table; NOTICES.md gives their sources."""

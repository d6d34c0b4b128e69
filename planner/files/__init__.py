"""Reading scenarios, parties and stat blocks."""

"""A live fight: who runs whom, commands, undo, and what each person may see."""

"""Other tools' characters, and rosters, as members. A file is known by its content, never by its name."""

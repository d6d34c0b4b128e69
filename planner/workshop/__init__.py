"""Making characters, parties, encounters and nights, and keeping them in the library as ordinary files."""

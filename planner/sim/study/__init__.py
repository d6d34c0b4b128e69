"""The study: each side finds a game plan for one fight, by self-play."""

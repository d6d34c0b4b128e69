"""A live fight, in which people run some of the sides."""

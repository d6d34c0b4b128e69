"""Drivers of a rule set's machine: one fight in plain Python, and many compiled."""

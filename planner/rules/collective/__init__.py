"""Collective combat: a side makes a single roll, and its members divide the result."""

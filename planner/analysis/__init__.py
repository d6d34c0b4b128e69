"""Answers that come from many fights."""

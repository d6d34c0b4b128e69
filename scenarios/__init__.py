"""Bundled encounters and stat blocks, a folder for each rule set."""

"""Collective combat: allies roll one pool together, then share out its successes."""

"""Opposed combat: two actions a turn, declared unseen and settled by opposed rolls."""

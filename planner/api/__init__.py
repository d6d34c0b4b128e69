"""The public functions, by topic. `planner` exports them."""

"""Mass combat: live-action challenges, with limits on how often one member can be targeted."""

"""Planning an encounter by simulation: `balance`, `compare` and `stress`."""

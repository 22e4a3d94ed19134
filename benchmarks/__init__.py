"""How fast burstfire is. Run `python -m benchmarks --help` from the top of the repository."""

"""`python -m burstfire`."""

from burstfire.cli import main

if __name__ == "__main__":
    main()

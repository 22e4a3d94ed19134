"""GURPS: the fire plans, dodging and injury that its systems share, and the book's own hits."""

"""The papers' experiments, and the sweep."""

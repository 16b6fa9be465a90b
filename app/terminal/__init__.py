"""Draws views and pages with rich. Only `loop` needs Textual."""

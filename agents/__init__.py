"""Agents for both games, how they train, and how plug-ins are loaded."""

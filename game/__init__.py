"""The rules of Snake and of the delusion bandit."""

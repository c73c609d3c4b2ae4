"""Gives plain pytest the fixtures that checks use."""

"""Installs what Weir needs, and builds it."""

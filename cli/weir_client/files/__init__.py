"""Reads the files that users give to Weir, as people save them."""

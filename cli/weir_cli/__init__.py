"""The `weir` command.  Each module adds its commands to the parser."""

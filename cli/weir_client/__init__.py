"""Talks to ONOS and to UDP sockets.  Needs nothing but Python."""

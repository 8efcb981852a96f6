"""A network of real switches, hosts and ONOS on one machine."""

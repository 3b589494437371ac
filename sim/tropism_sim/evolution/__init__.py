"""Breeding brains in the simulator."""

"""Mazes as grids of cells: the simulator builds them, and the explorer maps them."""

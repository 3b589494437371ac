"""Logs of runs: writing, reading, replaying and exporting them."""

"""Brains: they turn senses into a forward speed and a turn rate, and do no I/O."""

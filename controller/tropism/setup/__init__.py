"""From a boxed kit to a working robot: what init, doctor, check and calibrate do."""

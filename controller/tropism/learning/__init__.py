"""Backpropagation and the genetic algorithm, in numpy. The labs and the robot both use them."""

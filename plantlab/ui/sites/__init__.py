"""The parts of the Sites page."""

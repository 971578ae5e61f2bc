"""The parts of the Flower page."""

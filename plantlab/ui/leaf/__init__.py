"""The parts of the Leaf page."""

"""The enhanced description of a leaf: margin, shape, veins, texture and colour, at a standard size."""

"""Marking a photo: a box, strokes on the object and on the background, points, and a line of known length."""

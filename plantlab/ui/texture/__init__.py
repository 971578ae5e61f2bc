"""The steps of the Texture page."""

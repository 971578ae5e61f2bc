"""Generated specimens, so that the lab has something to try with no data and no network."""

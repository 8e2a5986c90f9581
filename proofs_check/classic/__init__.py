"""Classic results that the two papers lean on."""

"""A proof in words and mathematics."""

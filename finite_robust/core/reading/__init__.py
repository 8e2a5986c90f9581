"""Turning what users type, and what other libraries hold, into bits, relations and weights."""

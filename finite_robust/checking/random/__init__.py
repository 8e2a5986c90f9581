"""The random engine, its generators and its shrinker."""

"""The searches behind the dimensions. They know no point or label."""

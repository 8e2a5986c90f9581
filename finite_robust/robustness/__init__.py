"""The papers' definitions. Each touches regions only through the algebra, never point by point."""

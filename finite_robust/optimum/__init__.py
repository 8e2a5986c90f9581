"""The least robust risk of any classifier, by a minimum cut."""

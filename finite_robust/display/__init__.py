"""Pictures. Each is laid out once as a scene, which matplotlib or TikZ then renders."""

"""A trained forest: all that scoring and storing it need. `motifarena.forest` trains it."""

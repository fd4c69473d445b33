# The forest stage.

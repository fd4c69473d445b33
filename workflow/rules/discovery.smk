# The discovery stage.

# The sites stage.

"""The pipeline's SQL templates."""

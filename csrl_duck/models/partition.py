"""What a UDF's task takes and returns."""

from typing import Any

Partition = dict[str, Any]
"""A struct's fields by name. A field that is a list of rows is itself such a dict, of NumPy columns."""

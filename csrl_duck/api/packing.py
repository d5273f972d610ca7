"""Python UDFs are scalar, so a table reaches one as a single value: a list of structs."""

from typing import NamedTuple

import pyarrow as pa


class Call(NamedTuple):
    """The UDF that a query hands its rows to, and the user's arguments as JSON."""

    udf: str
    request: str


def unpack(rows: pa.ListScalar) -> pa.Table:
    """The table in a `list(row)`, which is NULL if there were no rows."""
    structs = rows.values if rows.is_valid else pa.array([], rows.type.value_type)
    return pa.Table.from_struct_array(structs)


def pack(table: pa.Table) -> pa.ListArray:
    """One value that holds all of a table's rows."""
    structs = pa.StructArray.from_arrays([column.combine_chunks() for column in table.columns], table.column_names)
    return pa.ListArray.from_arrays([0, len(structs)], structs)

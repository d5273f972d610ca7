"""Tables as bytes, in Arrow's stream format, which holds only data."""

import pyarrow as pa


def as_bytes(table: pa.Table) -> bytes:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table)
    return bytes(stream.getvalue())


def as_table(packed: bytes) -> pa.Table:
    return pa.ipc.open_stream(packed).read_all()

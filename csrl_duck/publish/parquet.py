"""Publishes a folder of Parquet files for each run."""

from csrl_duck.publish.edition import Edition
from csrl_duck.publish.files import write_run_folder


def write(edition: Edition, target: str) -> None:
    write_run_folder(
        edition,
        edition.config.path(target),
        {f"{table.name}.parquet": table for table in edition.tables()},
        lambda table, path: edition.rows(table).write_parquet(str(path)),
    )

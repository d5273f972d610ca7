"""Where a table of input comes from, and how to read it."""

import codecs
import re
from typing import Annotated, Literal, Self
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from csrl_duck.config.section import Names, Section
from csrl_duck.errors import InputError

_DATE_PARTS = (["quarter", "year"], ["month", "year"], ["week", "year"], ["day", "month", "year"])


def postgres_url(url: str) -> str:
    """Checks a server's address. No message repeats it, since a wrong one may hold a password."""
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgresql", "postgres"):
        raise InputError("write the server as postgresql://user@host/database, with any password in PGPASSWORD.")
    if ":" in rest.rpartition("@")[0] or "password" in unquote(rest.partition("?")[2]).lower():
        raise InputError("the address holds a password. Take it out, and set PGPASSWORD in the environment.")
    return url


PostgresUrl = Annotated[str, AfterValidator(postgres_url)]


class Source(Section):
    source: str | None = None
    """A file or glob, or a table or view in the database."""
    query: str | None = None
    """A SELECT to run in the database. Beside a `source`, it reads that as the table `source`."""
    postgres: PostgresUrl | None = None
    """The PostgreSQL server that holds `source` or runs `query`, as `postgresql://user@host/database`."""
    sheet: Annotated[str, BeforeValidator(str)] | None = None
    """The sheet of a workbook; needed only if several hold the columns."""
    layout: Literal["long", "wide", "column_per_item"] = "long"
    """`wide` for a sheet with one column for each date; `column_per_item` for one with a column for each item."""
    ignore: Names = ()
    """Columns that have no role, whatever their names suggest."""
    header: Names = ()
    """The column names of a file that has no header row."""
    timezone: str = "UTC"
    """If set, as to `Europe/London`, timestamps with an offset count in this zone's days, and not as written."""
    date_parts: dict[Literal["year", "quarter", "month", "week", "day"], str] = Field(default_factory=dict)
    """For a date in several columns: `{ year = "Year", month = "Month" }`. The date's own name is then a label."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year; needed only if every date, like 01/02/2024, fits several."""
    date_format: str | None = None
    """For unusual dates, their `strptime` pattern, such as `%G%V` for a year and an ISO week."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark; needed only if every number, like 1,234, fits both."""
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    """What separates a text file's columns; needed only if it is not a comma, semicolon, tab or bar."""
    encoding: str | None = None
    """A text file's encoding, such as `cp1252` or `gbk`; detected if left out."""

    @property
    def stated_zone(self) -> str | None:
        """The `timezone`, unless it is only the default."""
        return self.timezone if "timezone" in self.model_fields_set else None

    @field_validator("date_parts")
    @classmethod
    def _parts_make_a_date(cls, parts: dict[str, str]) -> dict[str, str]:
        if parts and sorted(parts) not in _DATE_PARTS:
            raise ValueError("give `year` with one of `quarter`, `month` and `week`, or with `month` and `day`.")
        return parts

    @field_validator("source")
    @classmethod
    def _not_an_address(cls, source: str | None) -> str | None:
        if source and "://" in source:
            raise ValueError("must be a file or a table, not an address. A PostgreSQL server goes in `postgres`.")
        return source

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        try:
            return ZoneInfo(zone).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{zone!r} is not a time zone. Write one such as 'Europe/London'.") from None

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding. Write one such as 'cp1252' or 'gbk'.") from None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.source and self.query and (self.postgres or not re.search(r"(?i)\bsource\b", self.query)):
            raise ValueError("give `source` or `query`, not both; or have the query read a file as the table `source`.")
        if self.date_parts and (self.layout == "wide" or self.date_format):
            raise ValueError('`date_parts` goes with neither layout = "wide" nor `date_format`. Remove one.')
        return self

"""Imports the dashboard into a running Superset: `python -m warehouse.superset URL path/to/csrl.toml`."""

import os
import sys
import tomllib
from getpass import getpass
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlsplit

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, ConfigFile, Settings
from csrl_duck.config import load_config
from csrl_duck.config.source import postgres_url
from csrl_duck.errors import CsrlError, InputError
from warehouse.superset.assets import Assets
from warehouse.superset.client import Superset
from warehouse.superset.published import read_published

DESIGN = tomllib.loads(Path(__file__).with_name("dashboard.toml").read_text(encoding="utf-8"))


def import_dashboard(
    url: Annotated[str, typer.Argument(help="Superset's address, such as http://localhost:8088.")],
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    user: Annotated[str, typer.Option(help="An admin of Superset. The password is SUPERSET_PASSWORD.")] = "admin",
    ldap: Annotated[bool, typer.Option("--ldap", help="Superset checks its users against LDAP.")] = False,
    database: Annotated[
        str | None, typer.Option(help="The address by which Superset reaches PostgreSQL, if not publish.postgres.")
    ] = None,
) -> None:
    """Import the dashboard of a project that publishes to PostgreSQL. Importing again replaces it."""
    publish = load_config(config_file, settings or []).publish
    if not publish.postgres:
        raise InputError("The dashboard reads PostgreSQL. Set publish.postgres, and run `csrl publish`.")
    charts = [chart for row in DESIGN["rows"] for chart in row["charts"]]
    published = read_published(publish.postgres, publish.postgres_schema, charts)
    place = urlsplit(publish.postgres)
    assets = Assets(DESIGN, published, place.netloc.rpartition("@")[2] + place.path)
    files = list(assets.files(_with_password(database or publish.postgres)))
    password = os.environ.get("SUPERSET_PASSWORD") or getpass(f"Superset's password for {user}: ")
    superset = Superset(url, user, password, "ldap" if ldap else "db")
    superset.import_assets(files)
    print(f"{superset.url}/superset/dashboard/{assets.dashboard_uuid}/")


def _with_password(url: str) -> str:
    """Not PGPASSWORD, which is that of a role that can write, and which Superset would keep."""
    try:
        parts = urlsplit(postgres_url(url))
    except ValueError:
        cure = "write postgresql://user@host/database, with any password in SUPERSET_DATABASE_PASSWORD."
        raise InputError(f"--database: {cure}") from None
    role, _, host = parts.netloc.rpartition("@")
    password = quote(os.environ.get("SUPERSET_DATABASE_PASSWORD", ""), safe="")
    login = f"{role}:{password}@" if password else role and f"{role}@"
    return f"postgresql://{login}{host}{parts.path}{parts.query and '?'}{parts.query}"


if __name__ == "__main__":
    try:
        typer.run(import_dashboard)
    except CsrlError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)

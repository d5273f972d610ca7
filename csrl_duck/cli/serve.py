"""`csrl serve`."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from csrl_duck.cli.options import DEFAULT_CONFIG, ConfigFile, Settings
from csrl_duck.cli.progress import LogStyle, show_progress


def serve(
    config_file: ConfigFile = DEFAULT_CONFIG,
    host: Annotated[str, typer.Option(help="The IP address to listen on. Beyond loopback it needs TLS.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 5440,
    certificate: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The server's TLS certificate, as PEM.")
    ] = None,
    key: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="Its private key, as PEM.")] = None,
    folder: Annotated[
        Path | None, typer.Option(help="Where the server keeps its files.", show_default="csrl-server, by the config")
    ] = None,
    settings: Settings = None,
) -> None:
    """Serve the results and the forecasting functions to any PostgreSQL client.

    It publishes each new run, until you stop it. The password is made for you, unless CSRL_PASSWORD is set.
    """
    from csrl_duck.config import load_config
    from csrl_duck.server import serving
    from csrl_duck.server.cluster import Address, Cluster

    config, address = load_config(config_file, settings or ()), Address(host, port, certificate, key)

    def ready(cluster: Cluster, passwords: Path) -> None:
        print(f"Serving {address.url}\nThe password is the last field of {passwords}.")
        print(f"To add roles, connect from this account to {cluster.admin_url}\nCtrl-C stops the server.", flush=True)

    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with show_progress(LogStyle.plain) as progress, suppress(KeyboardInterrupt):
        serving.serve(config, (folder or config.path("csrl-server")).resolve(), address, progress, ready)

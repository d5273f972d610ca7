"""csrl.toml: its sections, and how a file and `--set` options become a checked config."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from csrl_duck.config.compare import Compare
from csrl_duck.config.data import Data
from csrl_duck.config.model import Backtest, FeatureSettings, Settings
from csrl_duck.config.network import Kits, Network
from csrl_duck.config.operations import Operations
from csrl_duck.config.planning import Overrides, Scenario
from csrl_duck.config.stock import Incumbent, OpenOrders, Receipts, Simulation, Stock, SupplierClosures, Suppliers
from csrl_duck.errors import InputError


class Config(Operations, Data):
    database: str = "warehouse.duckdb"
    """The DuckDB file in which results land; created if missing."""
    model: Settings = Settings()
    features: FeatureSettings = FeatureSettings()
    backtest: Backtest = Backtest()
    stock: Stock | None = None
    open_orders: OpenOrders | None = None
    suppliers: Suppliers | None = None
    supplier_closures: SupplierClosures | None = None
    receipts: Receipts | None = None
    network: Network | None = None
    kits: Kits | None = None
    simulation: Simulation = Simulation()
    overrides: Overrides | None = None
    scenarios: dict[str, Scenario] = Field(default_factory=dict, max_length=100)
    incumbent: Incumbent | None = None
    compare: Compare = Compare()
    folder: Path = Field(default_factory=Path.cwd, exclude=True)

    def path(self, written: str) -> Path:
        """A path from the config, which is relative to the config's folder."""
        return self.folder / Path(written).expanduser()

    def for_earlier_origins(self, **forecast: Any) -> Self:
        """Without what a planner knows only today, and with some keys of `[forecast]` replaced."""
        earlier = self.forecast.model_copy(update={"groups": (), "parts": None, **forecast})
        return self.model_copy(update={"forecast": earlier, "overrides": None, "scenarios": {}, "stock": None})

    @model_validator(mode="after")
    def _stock_sections_agree(self) -> Self:
        for section in ("open_orders", "suppliers", "supplier_closures", "receipts", "network", "kits"):
            if getattr(self, section) and not self.stock:
                raise ValueError(f"[{section}] needs a [stock], with on_hand.")
        if self.stock and self.stock.on_order and self.open_orders:
            raise ValueError("stock on order is given twice. Keep either stock.on_order or [open_orders].")
        return self


def load_config(file: Path, settings: Iterable[str] = ()) -> Config:
    """Reads a config file and applies `section.key=value` settings over it."""
    values = read_config(file)
    for setting in settings:
        apply_setting(setting, values)
    return parse_config(values, file.resolve().parent)


def read_config(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"{file} does not exist. `csrl init FILE` writes a config for your data.") from None
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{file} cannot be read as TOML: {error}") from None


def parse_config(values: Mapping[str, Any], folder: Path | None = None) -> Config:
    try:
        return Config.model_validate(values).model_copy(update={"folder": folder or Path.cwd()})
    except ValidationError as error:
        raise InputError(*map(explain, error.errors())) from None


def apply_setting(setting: str, values: dict[str, Any]) -> None:
    """Writes one `section.key=value` into a config's values."""
    name, equals, written = setting.partition("=")
    if not equals:
        raise InputError(f"--set {setting}: write it as section.key=value.")
    *sections, key = name.strip().split(".")
    for section in sections:
        values = values.setdefault(section, {})
        if not isinstance(values, dict):
            raise InputError(f"--set {setting}: {section} is not a section.")
    try:
        values[key] = tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        values[key] = written.strip()


def explain(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"])) or "config"
    if problem["type"] == "missing":
        return f"{place} is required."
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}"
    return f"{place} = {problem['input']!r}: {problem['msg'][0].lower()}{problem['msg'][1:]}."

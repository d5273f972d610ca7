"""A config in the making, and the account of it that the user is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from csrl_duck.commands.init.history import History
from csrl_duck.config.inputs import Rule
from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.errors import InputError

Values = dict[str, Any]

SHOWN = (
    "source",
    "sheet",
    "layout",
    "item",
    "date",
    "date_parts",
    "time",
    "demand",
    "where",
    "available",
    "known",
    "price",
    "past",
)
SETTING_HINT = "Nothing was written. `csrl init` takes any setting of [sales] as --set sales.KEY=VALUE."
_LAYOUT_KEYS = ("layout", "ignore", "date_parts")


@dataclass
class Draft:
    base: Values
    """The config without the optional columns."""
    given: Values
    """The user's own settings, which overrule every guess."""
    history: History
    roles: dict[str, str]
    """The optional columns, each guessed to be `available`, `known`, `past` or one of the `attributes`."""
    rules: dict[str, Rule]
    price: str | None
    unused: list[str]
    remarks: list[tuple[str, str]] = field(default_factory=list)

    def values(self) -> Values:
        guessed = {role: [name for name, own in self.roles.items() if own == role] for role in self.roles.values()}
        sales = {key: guessed.get(key, []) for key in ("known", "past")} | self.base["sales"]
        if "available" in guessed:
            sales["available"] = guessed["available"][0]
        if self.price and fold(self.price) in map(fold, listed(sales["known"])):
            sales.setdefault("price", self.price)
        used = {fold(name) for key in ("known", "past") for name in listed(sales[key])}
        rules = {name: rule for name, rule in self.rules.items() if fold(name) in used}
        sales["aggregate"] = rules | sales.get("aggregate", {})
        values = self.base | {"sales": sales, "forecast": {"horizon": self.history.horizon(listed(sales["known"]))}}
        if "attributes" in guessed:
            where = {
                key: value for key, value in sales.items() if key in Source.model_fields and key not in _LAYOUT_KEYS
            }
            values["items"] = where | {"attributes": guessed["attributes"]}
        for section in self.given.keys() - {"sales"}:
            ours = values.get(section)
            values[section] = ours | self.given[section] if isinstance(ours, dict) else self.given[section]
        return values

    def drop_obstacles(self, trial: Callable[[Values], Sequence[str]]) -> None:
        """Gives up each optional column that would stop a run. `trial` returns what would stop one."""
        while problems := trial(self.values()):
            blamed = [name for name in self.roles if any(repr(name) in problem for problem in problems)]
            if not blamed:
                roles, self.roles = self.roles, {}
                if not roles or trial(self.values()):
                    raise InputError(*problems, SETTING_HINT)
                self.roles, blamed = roles, list(roles)
            for name in blamed:
                if self.roles[name] == "known":  # It may only lack some future values.
                    self.roles[name] = "past"
                else:
                    del self.roles[name]
                    cause = next((problem for problem in problems if repr(name) in problem), problems[0])
                    self.remarks.append(("left out", f"{name}, because of this: {cause}"))

    def summary(self) -> str:
        """The guesses and what they read, for the user to confirm."""
        values, history = self.values(), self.history
        sales, rules = values["sales"], values["sales"]["aggregate"]
        shown = sales | {"date_parts": list(sales.get("date_parts", {}).values())}
        shown |= {
            key: [f"{n} ({rules[n]})" if n in rules else n for n in listed(sales[key])] for key in ("known", "past")
        }
        if sales.get("count_rows"):
            shown["demand"] = "one unit for each row"
        lines = [(key, shown.get(key)) for key in SHOWN]
        lines += [("attributes", values.get("items", {}).get("attributes")), ("not used", self.unused)]
        lines += [("frequency", str(history.frequency)), ("horizon", values["forecast"]["horizon"])]
        examples = ", ".join(history.examples) + ", ..." * (history.items > len(history.examples))
        read = [
            ("items", f"{history.items:,}: {examples}" if sales["item"] else "1, since no column names them"),
            ("dates", f"{history.first} to {history.last}"),
            ("units", f"{history.units:,.2f}".removesuffix(".00")),
            *(("note", note) for note in history.notes),
        ]
        if history.repeats and not (sales.get("sum_rows") or "parts" in values["forecast"]):
            cure = "If they are order lines, set sum_rows = true; if not, `item` lacks a column."
            read.append(("note", f"rows that repeat an item and date ({history.repeats:,}): added up. {cure}"))
        if history.has_times and "parts" not in values["forecast"]:
            read.append(
                ("note", 'the sales have times of day. To forecast by the hour too, set forecast.parts = "hour".')
            )
        return f"{_table(lines)}\n\nRead this way, the sales hold:\n{_table(read + self.remarks)}"


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _table(lines: Sequence[tuple[str, Any]]) -> str:
    return "\n".join(f"{key:<14}{', '.join(map(str, listed(value)))}" for key, value in lines if value)

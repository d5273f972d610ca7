"""What the generated pages share: tables, and the descriptions that the code holds."""

import ast
import inspect
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo


def code(*names: str) -> str:
    return ", ".join(f"`{name}`" for name in names)


def first_sentence(text: str) -> str:
    return text.split(". ")[0].rstrip(".") + "."


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join([row(*header), "|---" * len(header) + "|", *(row(*cells) for cells in rows), ""])


def fields_table(kind: str, fields: Mapping[str, FieldInfo]) -> str:
    rows = ((code(name), _default(field), meaning(name, field)) for name, field in fields.items())
    return table((kind, "Default", "Meaning"), rows)


def meaning(name: str, field: FieldInfo) -> str:
    if not field.description:
        raise ValueError(f"the field {name} has no docstring")
    literals = (part for part in parts(field.annotation) if get_origin(part) is Literal)
    choices = dict.fromkeys(choice for part in literals for choice in get_args(part))
    return " ".join(field.description.split()) + (f" One of {code(*choices)}." if choices else "")


def parts(annotation: Any) -> list[Any]:
    return [annotation, *(part for inner in get_args(annotation) for part in parts(inner))]


def attribute_docstrings(kind: type) -> dict[str, str]:
    """Python does not keep these, so they are read from the source."""
    [definition] = ast.parse(inspect.getsource(kind)).body
    return {
        attribute.target.id: " ".join(after.value.value.split())
        for attribute, after in pairwise(definition.body)
        if isinstance(attribute, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _default(field: FieldInfo) -> str:
    default = field.get_default(call_default_factory=True)
    return "required" if field.is_required() else "" if default in (None, (), {}) else code(json.dumps(default))

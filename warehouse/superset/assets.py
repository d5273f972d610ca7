"""Turns dashboard.toml into the files that Superset imports."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from warehouse.superset.published import Published

Asset = dict[str, Any]

_AXES = {"show_legend": True, "rich_tooltip": True, "x_axis_time_format": "%d %b %y", "row_limit": 10_000}
_TABLE = {"query_mode": "raw", "row_limit": 1000, "table_timestamp_format": "%Y-%m-%d", "show_cell_bars": False}
_KINDS: dict[str, Asset] = {
    "number": {"viz_type": "big_number_total", "header_font_size": 0.4, "subheader_font_size": 0.15},
    "line": {"viz_type": "echarts_timeseries_line", **_AXES},
    "bar": {"viz_type": "echarts_timeseries_bar", **_AXES},
    # Superset would otherwise render an item's name as HTML.
    "table": {"viz_type": "table", "allow_render_html": False, **_TABLE},
}
_NO_CACHE = -1


class Assets:
    """Each has the same UUID at every import, which so replaces it. Another schema gets a dashboard of its own."""

    def __init__(self, design: Asset, published: Published, database: str) -> None:
        """`database` tells the database from others, and holds no password."""
        self.design, self.published, self.database = design, published, database
        rows = [
            row | {"charts": [c for c in row["charts"] if c["dataset"] in published.datasets]} for row in design["rows"]
        ]
        self.rows = [row for row in rows if row["charts"]]
        self.charts = [chart for row in self.rows for chart in row["charts"]]

    @property
    def dashboard_uuid(self) -> str:
        return self._uuid("dashboard")

    def files(self, database_uri: str) -> Iterator[tuple[str, str]]:
        assets = {
            "metadata": {"type": "assets"},
            "databases/results": self._database(database_uri),
            **{f"datasets/{name}": self._dataset(name) for name in self.published.datasets},
            **{f"charts/{number}": self._chart(chart) for number, chart in enumerate(self.charts)},
            "dashboards/forecasts": self._dashboard(),
        }
        for name, asset in assets.items():
            yield f"csrl/{name}.yaml", json.dumps(asset | {"version": "1.0.0"}, ensure_ascii=False)  # JSON is YAML.

    def _uuid(self, *name: str) -> str:
        return str(uuid5(NAMESPACE_URL, json.dumps([self.database, self.published.schema, *name])))

    def _database(self, uri: str) -> Asset:
        return {
            "uuid": self._uuid("database"),
            "database_name": f"{self.published.schema} in {self.database}",
            "sqlalchemy_uri": uri,
            "allow_file_upload": False,
            "extra": {},
        }

    def _dataset(self, name: str) -> Asset:
        sql, types = self.published.datasets[name]
        labels = {column: column.replace("_", " ").capitalize() for column in types} | {"item_key": "Item"}
        labels |= {alias: f"Item's {column}" for alias, column in self.published.filters.items()}
        return {
            "uuid": self._uuid("dataset", name),
            "database_uuid": self._uuid("database"),
            "table_name": f"csrl_{name}_{self.dashboard_uuid[:6]}",  # Superset can insist that no two are alike.
            "schema": self.published.schema,
            "sql": sql,
            "cache_timeout": _NO_CACHE,
            "metrics": [],
            "columns": [
                {
                    "column_name": column,
                    "verbose_name": labels[column],
                    "type": type_,
                    "is_dttm": type_ in ("DATE", "TIMESTAMP"),
                    "groupby": True,
                    "filterable": True,
                }
                for column, type_ in types.items()
            ],
        }

    def _chart(self, chart: Asset) -> Asset:
        metrics = [
            {"expressionType": "SQL", "label": label, "hasCustomLabel": True, "sqlExpression": sql}
            for label, sql in chart.get("metrics", {}).items()
        ]
        params = _KINDS[chart["kind"]] | {"x_axis": chart.get("x"), "all_columns": chart.get("columns", [])}
        if chart["kind"] == "number":
            [params["metric"]] = metrics
        else:
            params["metrics"] = metrics
        where = (
            [{"expressionType": "SQL", "clause": "WHERE", "sqlExpression": chart["where"]}] if "where" in chart else []
        )
        return {
            "uuid": self._uuid("chart", chart["title"]),
            "dataset_uuid": self._uuid("dataset", chart["dataset"]),
            "slice_name": chart["title"],
            "viz_type": params["viz_type"],
            "params": params | {"adhoc_filters": where, "time_grain_sqla": None} | chart.get("params", {}),
        }

    def _dashboard(self) -> Asset:
        schema = self.published.schema
        return {
            "uuid": self.dashboard_uuid,
            "dashboard_title": self.design["title"] + ("" if schema == "csrl" else f" ({schema})"),
            "published": True,
            "position": self._position(),
            "metadata": {
                "native_filter_configuration": [self._filter(*each) for each in self.published.filters.items()],
                "cross_filters_enabled": False,
                "label_colors": self.design["colours"],
            },
        }

    def _filter(self, alias: str, name: str) -> Asset:
        return {
            "id": f"NATIVE_FILTER-{alias}",
            "type": "NATIVE_FILTER",
            "name": name,
            "filterType": "filter_select",
            "targets": [{"datasetUuid": self._uuid("dataset", "items"), "column": {"name": alias}}],
            "controlValues": {"multiSelect": True, "searchAllOptions": True},
            "defaultDataMask": {"extraFormData": {}, "filterState": {}, "ownState": {}},
            "cascadeParentIds": [],
            "scope": {"rootPath": ["ROOT_ID"], "excluded": []},
        }

    def _position(self) -> Asset:
        boxes: Asset = {"DASHBOARD_VERSION_KEY": "v2"}

        def add(name: str, kind: str, parents: list[str], **meta: Any) -> list[str]:
            boxes[name] = {"id": name, "type": kind, "parents": parents, "children": [], "meta": meta}
            if parents:
                boxes[parents[-1]]["children"].append(name)
            return [*parents, name]

        grid = add("GRID_ID", "GRID", add("ROOT_ID", "ROOT", []))
        for place, row in enumerate(self.rows):
            parents = add(f"ROW-{place}", "ROW", grid, background="BACKGROUND_TRANSPARENT")
            for chart in row["charts"]:
                number, uuid = self.charts.index(chart) + 1, self._uuid("chart", chart["title"])
                size = {"width": chart["width"], "height": row["height"]}
                add(f"CHART-{number}", "CHART", parents, chartId=number, uuid=uuid, **size)
        return boxes

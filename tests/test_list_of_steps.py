"""What holds of every template of the pipeline, as a project with every feature renders them."""

import re

from docs.write_steps import FOLDERS, SQL, rehearsed

TEMPLATES = {
    file.relative_to(SQL).with_suffix("").as_posix(): file.read_text()
    for folder in FOLDERS
    for file in (SQL / folder).rglob("*.sql")
    if not file.name.startswith("_") and file.parent.name != "classes"
}


def test_every_template_is_run():
    # The projects have keys, which are text, and the last is only parsed. `init` is no run.
    elsewhere = {
        "commands/init/sales_span",
        "stage/inputs/lone_item_sales",
        "stage/network/sales_with_text_key",
        "features/custom/custom_expression",
    }
    assert TEMPLATES.keys() - rehearsed().keys() == elsewhere


def test_every_step_begins_by_saying_what_its_rows_are():
    assert [name for name in rehearsed() if not TEMPLATES[name].startswith(("-- One ", "-- The "))] == []


def test_only_the_models_read_what_was_cleaned_for_them():
    """So no stock figure, amount of money or score can rest on a freak's replacement or on borrowed history."""
    cleaned = re.compile(r"\b(?:from|join)\s+\(*(?:series|item_levels|examples)\b")
    readers = {file.relative_to(SQL).as_posix() for file in SQL.rglob("*.sql") if cleaned.search(file.read_text())}
    assert {name for name in readers if not name.startswith(("features/", "fit/", "predict/scenarios/"))} == {
        "checks/price_doubts.sql",  # It reads only the plans.
        "commands/compare/ballot_voters.sql",
        "commands/compare/cell_costs.sql",  # It trains on the examples, and prices against item_sales.
        "commands/compare/compared_items.sql",
        "predict/bare_examples.sql",
        "predict/blend.sql",
        "predict/example_keys.sql",
        "predict/explain/explanations.sql",  # It reads only the plans.
        "predict/explain/price_responses.sql",  # So do this and the two of stage/prices.
        "predict/explain/promotions.sql",
        "predict/item_histories.sql",
        "predict/member_distributions.sql",
        "predict/plan_lifts.sql",
        "predict/recent_quantiles.sql",
        "stage/prices/item_prices.sql",
        "stage/prices/prices.sql",
        "stage/series/input_summary.sql",
        "stage/series/lent_series.sql",
        "stage/series/panel_facts.sql",
    }

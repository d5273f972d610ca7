"""An Airflow 3 DAG that forecasts each night. csrl has its own environment, so the two share no dependencies."""

from datetime import UTC, datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

PROJECT = "/srv/forecasts"

with DAG("csrl_nightly", schedule="15 3 * * *", start_date=datetime(2025, 1, 1, tzinfo=UTC), max_active_runs=1):
    BashOperator(
        task_id="forecast",
        cwd=PROJECT,
        bash_command=".venv/bin/csrl run --refresh --log json",
        retries=3,
        retry_delay=timedelta(minutes=10),
    )

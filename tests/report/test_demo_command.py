from typer.testing import CliRunner

from csrl_duck.cli import app


def test_the_demo_backtests_orders_and_writes_a_report(tmp_path):
    quick = ["--set", "model.method=recent_quantile", "--set", "backtest.origins=1", "--workers", "1"]
    done = CliRunner().invoke(app, ["demo", str(tmp_path), *quick], catch_exceptions=False)
    assert done.exit_code == 0
    assert "Items: 190. Origins: 1." in done.stdout
    assert "see csrl.orders" in done.stdout and "warning" not in done.output
    assert f"Open {tmp_path / 'report.html'}" in done.stdout
    assert (tmp_path / "report.html").stat().st_size < 3_000_000

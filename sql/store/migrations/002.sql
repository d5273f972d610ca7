-- Format 2: a live forecast keeps what its accuracy, and the result of its override, are worked out from.
alter table csrl_store.live_forecasts add column expected double;
alter table csrl_store.live_forecasts add column low double;
alter table csrl_store.live_forecasts add column high double;
alter table csrl_store.live_forecasts add column baseline_expected double;
alter table csrl_store.live_forecasts add column baseline_low double;
alter table csrl_store.live_forecasts add column baseline_high double;
alter table csrl_store.live_forecasts add column model_quantity double;
alter table csrl_store.live_forecasts add column override varchar;

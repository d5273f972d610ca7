-- Format 1: the tables that outlive runs. Those that hold each run's results follow from sql/store/schema/.
create schema if not exists csrl_store;

-- One row. `kind` is 'warehouse' or 'snapshot'; `views_digest` tells whether the views need writing again.
create table csrl_store.format (version integer, kind varchar, views_digest varchar);
insert into csrl_store.format (version, kind) values (0, 'warehouse');

-- The views that csrl made, and so may replace.
create table csrl_store.views (schema_name varchar, view_name varchar);

create table csrl_store.runs (
    run_id integer, command varchar, status varchar, is_current boolean, is_live boolean,
    started_at timestamp, finished_at timestamp, origin date, frequency varchar, horizon integer,
    method varchar, loss varchar, score varchar, s double, t double, delta double, refreshed boolean,
    input_rows bigint, input_items bigint, last_date date, version varchar, config varchar, error varchar,
    key_names varchar[], key_types varchar[], grain varchar, fingerprint varchar
);

-- Every item ever seen. A `grain` is a choice of key columns and frequency: items of two grains are never the same.
-- Keys are kept as text, so that no stored row has to change when the key columns or their types do.
create table csrl_store.item_keys (item integer, grain varchar, label varchar, keys map(varchar, varchar));

-- One row per item and period, written only when it is new or corrected.
create table csrl_store.actuals (item integer, date date, demand double, capped boolean, promoted boolean);

-- One row per item and period: its last live forecast, with the unit costs of that run.
create table csrl_store.live_forecasts (
    run_id integer, item integer, date date, step integer,
    quantity double, baseline_quantity double, over_cost double, under_cost double
);

-- The current run's models.
create table csrl_store.item_models (item integer, cluster integer, fitted_on date, fingerprint varchar, model blob);
create table csrl_store.shared_models (name varchar, fitted_on date, fingerprint varchar, model blob);

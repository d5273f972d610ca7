-- Format 4: what was ordered, and what was on the shelf. No run owns these rows, so they outlast every run.
-- The columns after `file` are what the order rested on, by which a planner's edit is judged later.
create table csrl_store.order_log (
    order_id integer, first_id integer, replaces integer, run_id integer, item integer, status varchar,
    supplier varchar, item_description varchar, proposed_quantity double, issued_quantity double,
    pack_size double, unit_cost double, order_date date, arrival_date date, received_on date, issued_at timestamp, retired_at timestamp, file varchar,
    counted_on date, lasts_until date, on_hand double, on_order double, stock_on_arrival double, over_cost double, under_cost double
);

-- One row per order that is logged, and whose file may not yet have been moved into its place in `folder`.
create table csrl_store.unfiled_orders (order_id integer, folder varchar, file varchar);

create table csrl_store.stock_history (run_id integer, item integer, date date, on_hand double);
create table csrl_store.stockouts (run_id integer, item integer, date date, sold double, kind varchar, sign varchar, found_on date);

-- The shelves and terms of the last two runs that differed, each as one packed table. Only their own version reads them.
create table csrl_store.positions (run_id integer, rows blob);

-- The units that were to come onto the shelf: sql/decide/expected_supply.sql describes them.
alter table csrl_store.live_forecasts add column supply double;
alter table csrl_store.live_forecasts add column planned double;
alter table csrl_store.live_forecasts add column carries boolean;

-- What the sales fetched and earned.
alter table csrl_store.actuals add column price double;
alter table csrl_store.actuals add column revenue double;
alter table csrl_store.actuals add column margin double;

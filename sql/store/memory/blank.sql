-- What staging may know of earlier runs. recall.sql fills these.
-- One row per line of the order log that stands.
create or replace table remembered_orders (
    item integer, order_id integer, quantity double, order_date date, due date, received_on date, counted_on date, on_hand double, on_order double
);
-- One row per item and count.
create or replace table remembered_counts (item integer, counted_on date, on_hand double);
-- One row per item and period: its last live forecast.
create or replace table remembered_forecasts (
    item integer, frequency varchar, origin date, date date, quantity double, expected double, low double, high double,
    supply double, planned double, carries boolean
);
-- One row per item and period that was inferred to be out of stock.
create or replace table remembered_stockouts (item integer, frequency varchar, date date, sold double, sign varchar, found_on date);

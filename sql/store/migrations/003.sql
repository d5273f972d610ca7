-- Format 3: the current model is whole in two tables, and has no running state. A new version fits its models afresh.
drop table if exists csrl_store.settled_items;
drop table if exists csrl_store.settled_effects;
drop table if exists csrl_store.settled_years;

create or replace table csrl_store.shared_models (name varchar, model blob);
create or replace table csrl_store.item_models (
    item integer, cluster integer, fitted_on date, model blob, over_cost double, under_cost double,
    features struct("position" integer, rank integer, score double, role varchar)[],
    decomposition struct(rows bigint, member_cost double, ensemble_cost double, ambiguity double)
);

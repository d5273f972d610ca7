-- The tables that only some methods fill, or only a refresh. Starting them empty lets later steps serve every method.
create or replace table kept_clusters (item integer, cluster integer);
create or replace table kept_item_models (item integer, fitted_on date, model blob);
create or replace table shared_attributes (rank bigint, attribute varchar);
create or replace table features (position integer, name varchar, class varchar, description varchar);
create or replace table examples (
    item integer, t integer, step integer, role varchar, capped boolean, scale double, target double
);
create or replace table cluster_votes (
    cluster integer, position integer, voters bigint, votes bigint, importance double, cluster_marked boolean
);
create or replace table kept_cluster_votes as from cluster_votes;
create or replace table chosen_features (item integer, position integer, rank bigint, score double, role varchar);
create or replace table own_fits (
    item integer, model blob, failure varchar, errors integer, member_cost double, ensemble_cost double, ambiguity double
);
create or replace table trial_points (item integer, t integer, step integer, point double);
create or replace table own_points as from trial_points;
create or replace table cluster_errors (cluster integer, shape double[], spread double);
create or replace table pool_models (model varchar, copy integer, trial boolean, size bigint, state blob);
create or replace table blend_weights (model varchar, default_weight double, validation_cost double, weight double);
create or replace table trial_distributions (item integer, t integer, step integer, quantiles double[]);
create or replace table model_distributions as from trial_distributions;

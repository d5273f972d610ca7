-- The table item_models of a model that has yet to be fitted.
select
    0 as item,
    0 as cluster,
    null::date as fitted_on,
    null::blob as model,
    null::double as over_cost,
    null::double as under_cost,
    null::struct("position" integer, rank integer, score double, role varchar)[] as features,
    null::struct(rows bigint, member_cost double, ensemble_cost double, ambiguity double) as decomposition
limit 0

-- One row per model: its weight before any validation. The smaller the pool, the more the plain recent rule gets.
with pool as (
    select 25 / (25 + coalesce(max(size), 0)) as scarcity from pool_models
),

defaults (model, weight) as (
    values ('lightgbm', 0.33), ('network', 0.42), ('own_model', {{ 0.25 if own_models else 0.0 }})
)

select model, (1 - scarcity) * weight / (select sum(weight::decimal(9, 6)) from defaults) as weight
from defaults
cross join pool
union all
select 'recent' as model, scarcity as weight from pool

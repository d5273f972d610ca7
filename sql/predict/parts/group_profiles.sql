-- One row per item and kind of day: each part's share of its cluster's sales, shrunk towards that of all items.
-- It is 0 outside the opening hours. Days that sold out count only if there are no others.
{% import "macros/sums.sql" as sums %}
{% set parts = config.forecast.part_starts | length %}
with limits as (
    -- Each level counts for as much as this many sales of the level below it.
    select 100 as prior_sales
),

sold as materialized (
    select cluster, kind, part, {{ sums.exact("weight * units / sale_size * if(capped, 1e-3, 1)") }} as sales
    from part_sales
    inner join sale_sizes using (item)
    inner join part_days using (t)
    inner join item_sales using (item, t)
    inner join item_clusters using (item)
    group by all
),

cells as materialized (
    select cluster, kind, part, coalesce(sales, 0) as sales
    from (select distinct cluster from item_clusters)
    cross join (select unnest(range({{ kinds }})) as kind)
    cross join (select unnest(range({{ parts }})) as part)
    left join sold using (cluster, kind, part)
),

{% macro total(by) %}(sum(sales::decimal(38, 9)) over (partition by {{ by | sql }}))::double{% endmacro %}
profiles as (
    select
        cluster,
        kind,
        part,
        {{ total("part") }} / {{ total("1") }} as of_all,
        ({{ total("kind, part") }} + prior_sales * of_all) / ({{ total("kind") }} + prior_sales) as of_kind,
        ({{ total("cluster, kind, part") }} + prior_sales * of_kind) / ({{ total("cluster, kind") }} + prior_sales) as share
    from cells
    cross join limits
),

open_shares as (
    select
        item,
        kind,
        list(if(is_closed, 0, share) order by part) as shares,
        list(share order by part) as at_any_hour,
        list(coalesce(since, -{{ frequency.memory }}) order by part) as since
    from item_clusters
    inner join profiles using (cluster)
    left join opening_hours using (item, kind, part)
    group by item, kind
)

select item, kind, list_transform(chosen, lambda share: share / list_sum(chosen)) as shares, since
from (select *, if(list_sum(shares) > 0, shares, at_any_hour) as chosen from open_shares)

-- One row per item and kind of day: each part's share of its cluster's sales, shrunk towards that of all items.
-- It is 0 outside the opening hours. Days that sold out count only if there are no others.
{% import "macros/sums.sql" as sums %}
{% set parts = config.forecast.part_starts | length %}
{% macro total(value, by) %}(sum(({{ value | sql }})::decimal(38, 9)) over (partition by {{ by | sql }}))::double{% endmacro %}
{# Moves `share` towards that of the rows alike in `by`, as far as the odd days and the even ones agree on the difference. #}
{% macro shrunk(rows, by) %}
    select * exclude (odd_excess, even_excess, due, belief) replace (share * (1 + belief * (odd_excess + even_excess) / due) as share)
    from (
        select *, least(greatest(
            {{ total("4 * odd_excess * even_excess / due", by) }} / ({{ total("pow(odd_excess + even_excess, 2) / due", by) }} + 1e-9), 0
        ), 0.999) as belief
        from (
            select
                *,
    {% for half in ("odd", "even") %}
                {{ total("%s - share * %s_in_all" % (half, half), by ~ ", part") }} as {{ half | sql }}_excess,
    {% endfor %}
                {{ total("share * (odd_in_all + even_in_all)", by ~ ", part") }} + 1e-3 as due
            from {{ rows | sql }}
        )
    )
{% endmacro %}
with sold as materialized (
    select cluster, kind, part,
{% for half, remainder in {"odd": "<>", "even": "="}.items() %}
        {{ sums.exact("if(t %% 2 %s 0, weight * units / sale_size * if(capped, 1e-3, 1), 0)" % remainder) }} as {{ half | sql }},
{% endfor %}
    from part_sales
    inner join sale_sizes using (item)
    inner join part_days using (t)
    inner join item_sales using (item, t)
    inner join item_clusters using (item)
    group by all
),

cells as materialized (
    select cluster, kind, part, coalesce(odd, 0) as odd, coalesce(even, 0) as even
    from (select distinct cluster from item_clusters)
    cross join (select unnest(range({{ kinds }})) as kind)
    cross join (select unnest(range({{ parts }})) as part)
    left join sold using (cluster, kind, part)
),

of_all as (
    select
        *,
        {{ total("odd", "cluster, kind") }} as odd_in_all,
        {{ total("even", "cluster, kind") }} as even_in_all,
        {{ total("odd + even", "part") }} / {{ total("odd + even", "1") }} as share
    from cells
),

of_kinds as (
{{ shrunk("of_all", "kind") }}
),

profiles as (
{{ shrunk("of_kinds", "cluster") }}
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

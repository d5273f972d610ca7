-- One row per rule and item that asks for a transfer in this period: what it gets, in whole packs.
-- A source that is short cuts every order in proportion. What rounding leaves goes to those with the least cover.
{% import "macros/sums.sql" as sums %}
with asked as (
    select policy, source, {{ sums.exact("packs * step") }} as units from rule_wishes group by policy, source
),

cut as (
    select
        rule_wishes.*,
        floor(packs * least(at_source / units, 1) + 1e-7) as share,
        if(share >= fewest, share, 0) as sure,
        least(packs, greatest(sure + 1, fewest)) - sure as more
    from rule_wishes
    inner join asked using (policy, source)
    where packs > 0
),

queued as (
    select
        *,
        sum(sure * step) over (in_turn rows between unbounded preceding and unbounded following)
        + sum(more * step) over in_turn <= at_source + 1e-7 as gets_more
    from cut
    window in_turn as (partition by policy, source order by covered, item)
)

select policy, item, round(if(gets_more, sure + more, sure) * step, 9) as order_quantity from queued

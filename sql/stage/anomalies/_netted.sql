{# The rows of `periods`, with `sold`: demand net of cancellations, and NULL if it is unknown, closed or yet to come. #}
(
    select
        periods.*,
        cancellations.change,
        case when t > 0 or closed or demand is null then null else greatest(demand + coalesce(change, 0), 0) end as sold
    from periods
    left join cancellations using (item, t)
)

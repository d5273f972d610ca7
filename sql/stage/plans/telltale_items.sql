-- One row per item that has a known column whose value shows whether something sold, as a price does that is recorded only with a sale.
{% set known = covariates | selectattr("known") | list %}
with open_slots as not materialized (
    from filled_slots where slot <= 0 and not closed and demand is not null
),

-- A column's `blank` is what it usually holds when nothing sells.
blanks as (
    select
        item,
        count(*) filter (demand = 0) as idle,
        quantile_disc(demand, 0.25) filter (demand > 0) as small_sale,
        1 - count(distinct t) filter (demand > 0) / count(distinct t) >= 0.1 as often_idle,
        count(*) filter (demand > 0) as sales,
{% for c in known %}
        coalesce(quantile_disc(coalesce({{ c.field }}, 0), 0.5) filter (demand = 0), 0) as {{ c.column | sql }}_blank,
{% endfor %}
    from open_slots
    group by item
),

-- A long run with no sale may be a time off the shelf, and says little about chance.
lapses as (
    select item, count(*) as lapses
    from (select item, slot - 1 as slot from open_slots where demand = 0)
    semi join (from open_slots where demand > 0) using (item, slot)
    group by item
),

signs as (
    select
        item,
{% for c in known %}
    {% set name = c.column | sql %}
    {% set filled %}(coalesce({{ name }}, 0) <> {{ name }}_blank)::integer{% endset %}
        {
            'idle': coalesce(avg({{ filled }}) filter (demand = 0), 0),
            'small': avg({{ filled }}) filter (demand > 0 and demand <= small_sale),
            'sold': avg({{ filled }}) filter (demand > 0),
            'flag': bool_and({{ name }} in (0, 1)),
            'absent': count({{ name }}) filter (demand = 0) = 0 and count({{ name }}) >= 0.95 * count(*) filter (demand > 0)
        } as {{ name }},
{% endfor %}
    from open_slots
    inner join blanks using (item)
    group by item
),

hindsight as (
    select item, {% for c in known %}bool_or(coalesce({{ c.field }}, 0) = 0) as {{ c.column | sql }}_gap, {% endfor %}

    from filled_slots
    where slot between 1 and {{ covariates.hindsight_until }}
    group by item
)

select
    item,
    often_idle and coalesce(lapses, 0) >= sales / 20 as sparse,
    idle,
{% for c in known %}
    {% set name = c.column | sql %}
    -- A value that every sale contradicts stands for none, wherever it occurs.
    if({{ name }}.sold >= 0.95, {{ name }}_blank, null) as {{ name }}_void,
    coalesce({{ not c.blank_ahead }} and (idle > 0 or {{ name }}_gap) and {{ name }}.idle <= 0.05 * {{ name }}.small and (
        idle > 0 and {{ name }}.absent
        or ({{ name }}_blank = 0 or idle > 2) and {{ name }}.sold >= if(idle > 2, 0.95, 1) and not {{ name }}.flag
        -- A true promotion is rare among the smallest sales too. And a flag that stops a busy item is a closure.
        or {{ name }}.small * lapses >= 8 and {{ name }}.small >= {{ name }}.sold / 2 and not ({{ name }}.flag and small_sale >= 5)
    ), false) as {{ name }}_tells,
{% endfor %}
from blanks
inner join signs using (item)
left join lapses using (item)
left join hindsight using (item)
where false{% for c in known %} or {{ c.column | sql }}_tells{% endfor %}

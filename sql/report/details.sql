-- One row per item that is shown in detail, in the list's order: its history, forecast, backtest and features.
{% import "views/_rows.sql" as rows with context %}
{% macro band(level) -%}
    round({{ rows.rounded("quantiles[%d]" % (levels.index(level) + 1)) }}, 2)
{%- endmacro %}
with chosen as (
    select item, place, whole from listed_items where place <= {{ most }}
),

history as (
    select item, max_by({'date': date, 'demand': round(demand, 3), 'capped': capped, 'promoted': promoted}, date, {{ periods }})
        as history
    from csrl_store.actuals
    semi join chosen using (item)
    group by item
),

future as (
    select item, list({
        'date': date,
        'quantity': round(quantity, 2),
        'expected': round(expected, 2),
        'bands': [{% for level in (0.025, 0.1, 0.9, 0.975) %}{{ band(level) }}, {% endfor %}]
    } order by date) as future
    from {{ rows.stored("forecasts") }}
    inner join {{ rows.stored("distributions") }} using (item, date)
    inner join chosen as items using (item)
    group by item
),

latest_tests as (
    select item, date, actual, quantity
    from {{ rows.stored("costs") }}
    semi join chosen using (item)
    where method = (select method from csrl_store.runs where is_current and command = 'backtest')
    qualify row_number() over (partition by item, date order by cutoff desc) = 1
),

tested as (
    select item, max_by({'date': date, 'demand': round(actual, 3), 'quantity': round(quantity, 2)}, date, {{ periods }})
        as tested
    from latest_tests
    group by item
),

-- A cycle's sine and cosine share their words.
worded as (
    select item, coalesce(description, feature) as words, min(rank) as rank
    from {{ rows.stored("selected_features") }}
    semi join chosen using (item)
    group by all
),

features as (
    select item, min_by(words, (rank, words), {{ features }}) as features, count(*) as feature_count
    from worded
    group by item
)

select list_reverse(history) as history, future, list_reverse(tested) as tested, features, feature_count
from chosen
left join history using (item)
left join future using (item)
left join tested using (item)
left join features using (item)
order by place

-- One row per input item: which models served it, and why any fallback did.
{% set units = frequency | string ~ "s" %}
with failures as (
    select item, string_agg(part || ' (' || reason || ')', ' and in ' order by part) as failure
    from item_faults
    group by item
),

facts as (
    select
        item,
        items.periods,
        state,
        lent,
        source,
        failure,
        item_clusters.cluster,
        coalesce(fitted_on, {{ fitted_on }}) as fitted_on,
        items.over_cost,
        items.under_cost,
        whole,
        case
            when state in ('unlisted', 'supplying') then state
            when items.over_cost is null then 'no_cost'
            when failure is null and item in (select item from precedents) then 'seen_once'
            when state != 'selling' then state
            when source = 'similar_items' then 'new'
            when failure is not null then 'failed'
            when {{ settings.fits_items }} and model is null and items.periods < {{ settings.least_history(frequency) }} then 'short_history'
            when source != 'model' and {{ settings.learns }} then 'short_history'
            else 'ok'
        end as status,
        case source
            when 'model' then concat_ws(
                ' and ',
                if({{ settings.blends }} and share_prior > 0, 'the prior', null),
                if(share_network > 0, 'the networks pooled across items', null),
                if(share_own_model > 0, 'its own model', null),
                if(share_pretrained > 0, 'the pretrained model', null)
            )
            when 'recent_quantile' then {{ ("the quantiles of its last " ~ frequency.recent ~ " " ~ units) | text }}
            when 'similar_items' then 'the forecasts of similar items'
        end as served_by
    from items
    inner join item_sources using (item)
    inner join item_clusters using (item)
    left join item_models using (item)
    left join item_shares using (item)
    left join failures using (item)
)

select
    item,
    cluster,
    periods,
    status,
    case status
        when 'unlisted' then 'No sales, launch date or planned rows: it may be delisted, so it has no forecast.'
        when 'supplying' then 'It has no sales of its own, and so no forecast. It is ordered for the places or kits that it supplies.'
        when 'no_cost' then 'No cost was found for it, so it has an expected demand and no quantity.'
        when 'new' then 'No demand is known yet, so it is forecast from ' || if(lent, 'the item that it is like.', 'similar items.')
        when 'ended' then 'It is past its end, so its forecast is zero.'
        when 'only_zeros' then 'It has never sold, so it is forecast from ' || served_by || '.'
        when 'stopped' then 'It has not sold for a long time, so its forecast is near zero.'
        when 'seen_once' then 'It sold far more at this time last year, the only year on record. Its forecast allows for both outcomes.'
        when 'failed' then 'There was a fault in ' || failure || ', so it is forecast without that, from ' || served_by || '.'
        when 'short_history' then 'Too little history for a model of its own, so it is forecast from ' || served_by || '.'
    end as note,
    over_cost,
    under_cost,
    whole,
{% for name in all_members %}
    if(source is not null, coalesce(item_shares.share_{{ name | sql }}, 0), null)::double as share_{{ name | sql }},
{% endfor %}
    (source = 'recent_quantile')::integer::double as share_recent,
    0 * share_recent as share_lightgbm,
    0 * share_recent as share_structural,
    (source = 'similar_items')::integer::double as share_similar_items,
    fitted_on
from facts
left join item_shares using (item)

-- One row per item: where its forecast comes from. Each source is the fallback for the one before.
-- stage/series/items.sql defines the states. An item that has never sold gets a `share` of what similar ones sell:
-- the mean of its zeros and of one period at their rate.
with sources as (
    select
        item,
        state,
        periods,
        case
            when state in ('unlisted', 'supplying') then null
            when item in (select item from model_distributions) then 'model'
            when untried then 'similar_items'
            when item in (select item from recent_quantiles) then 'recent_quantile'
            else 'similar_items'
        end as source
    from items
)

select item, source, if(state = 'only_zeros', 1 / (1 + periods), 1) as share from sources

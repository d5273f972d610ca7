-- One row per item that needs a model of its own: it has the history, and no model that was trained on costs like today's.
with limits as (
    -- Only the ratio of its two costs decides what a model learns. A change of under a tenth in that moves its quantile by 0.025 at most.
    select 1.1 as most_change
)

select item, least(periods, {{ frequency.training }}) as periods, item_models.model is not null as had_model
from items
left join item_models using (item)
cross join limits
where {{ settings.fits_items }} and periods >= {{ settings.least_history(frequency) }} and state in ('selling', 'stopped')
    and (
        model is null
        or coalesce(items.under_cost / items.over_cost, 1) / (item_models.under_cost / item_models.over_cost)
        not between 1 / most_change and most_change
    )

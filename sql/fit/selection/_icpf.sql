-- One row per item and feature that it keeps: with m periods of history, the ln(m) that most items of its cluster marked.
with ranked as (
    select
        item,
        position,
        votes,
        ceil(ln(own_items.periods)) as places,
        row_number() over (partition by item order by votes desc, cluster_votes.importance desc, name asc) as rank,
        rank() over (partition by item order by votes desc) as tied_rank
    from own_items
    inner join item_clusters using (item)
    inner join cluster_votes using (cluster)
    inner join features using (position)
{% if settings.icpf_scope == "item" %}
    inner join item_marks using (item, position)
    where marked
{% endif %}
)

select item, position, rank, votes::double as score, 'selected' as role
from ranked
-- Features that nobody marked all tie, and that is no reason to keep them.
where rank <= places{% if settings.icpf_ties == "keep" %} or (tied_rank <= places and votes > 0){% endif %}

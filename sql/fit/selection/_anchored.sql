-- One row per item and candidate feature, ranked by R = α·own mark + β·other items' marks + γ·the cluster's mark.
-- The other items are the cluster's voters. α and γ are 0.3 by default, and β = (1 - α - γ) / (the number of others).
-- An item beyond the pilot has no marks of its own, and the voters' mean stands in for them.
-- The best are 'anchor' features, which all learners of the item share. The 'ambiguity' features make the learners differ.
with scored as (
    select
        item,
        position,
        marked is true or cluster_marked as candidate,
        cluster_votes.importance + coalesce(item_marks.importance, cluster_votes.importance) as importance,
        voters.item is not null as voted,
        -- The share of the other voters that marked it.
        least(greatest(votes - (marked is true and voted)::integer, 0) / greatest(cluster_votes.voters - voted::integer, 1), 1) as others_share,
        round(
            {{ settings.alpha }} * coalesce(marked::integer, others_share)
            + {{ 1 - settings.alpha - settings.gamma }} * others_share
            + {{ settings.gamma }} * cluster_marked::integer,
            9
        ) as score
    from own_items
    inner join item_clusters using (item)
    inner join cluster_votes using (cluster)
    left join item_marks using (item, position)
    left join (select item from voters) as voters using (item)
),

ranked as (
    select
        *,
        row_number() over (partition by item order by candidate desc, score desc, importance desc, name asc) as rank
    from scored
    inner join features using (position)
)

select item, position, rank, score, if(rank <= {{ settings.anchors }}, 'anchor', 'ambiguity') as role
from ranked
-- On short, noisy histories the selector confirms little, and an ensemble needs features to differ on.
where candidate or (rank <= {{ settings.candidates }} and importance > 0)

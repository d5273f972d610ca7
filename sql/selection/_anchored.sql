-- One row per item and candidate feature, ranked by R = α·own mark + β·other items' marks + γ·the cluster's mark.
-- The weights add up to one, which makes β = (1 - α - γ) / (the number of other items).
with scored as (
    select
        item,
        position,
        marked or cluster_marked as candidate,
        cluster_votes.importance + item_marks.importance as importance,
        round(
            {{ model.alpha }} * marked::integer
            + {{ 1 - model.alpha - model.gamma }} * least(greatest(votes - (marked and {{ piloting }})::integer, 0) / greatest(voters - {{ piloting | int }}, 1), 1)
            + {{ model.gamma }} * cluster_marked::integer,
            9
        ) as score
    from item_marks
    inner join item_clusters using (item)
    inner join cluster_votes using (cluster, position)
),

ranked as (
    select
        *,
        row_number() over (partition by item order by candidate desc, score desc, importance desc, name asc) as rank
    from scored
    inner join features using (position)
)

select item, position, rank, score, if(rank <= {{ model.anchors }}, 'anchor', 'ambiguity') as role
from ranked
-- On short, noisy histories the selector confirms little, and an ensemble needs features to differ on.
where candidate or (rank <= {{ model.candidates }} and importance > 0)

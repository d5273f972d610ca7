-- One row per item with no usable history and future period: the demand of a similar item picked at random.
{% import "macros/rows.sql" as rows %}
{% set most_lenders = 200 %}
with borrowers as (
    select item, cluster, share from item_sources inner join item_clusters using (item) where source = 'similar_items'
),

-- The row with no cluster is for all items, and serves clusters in which nothing sells yet.
lenders as (
    select item, unnest([cluster, null]) as lent_to, seed
    from items
    inner join item_clusters using (item)
    where state = 'selling' and exists (from borrowers)
),

-- Each quantile stands for the outcomes that are nearer to its level than to any other. Their chance is in 2000ths.
{% set edges = [-levels[0]] + levels | list + [2 - levels[-1]] %}
outcomes as (
    select
        lent_to,
        t,
        unnest(quantiles) as demand,
        unnest([{% for _ in levels %}{{ (1000 * (edges[loop.index + 1] - edges[loop.index0])) | round | int }}, {% endfor %}]) as chance
    from own_history_distributions
    inner join (from lenders qualify row_number() over (partition by lent_to order by seed, item) <= {{ most_lenders }}) using (item)
),

mixtures as (
    select lent_to, t, [{% for level in levels %}min(demand) filter (at_most >= {{ level }}), {% endfor %}] as quantiles
    from (
        select *, sum(chance) over (partition by lent_to, t order by demand) / sum(chance) over (partition by lent_to, t) as at_most
        from outcomes
    )
    group by lent_to, t
)

select item, of_all.t, {{ rows.scaled("coalesce(of_cluster.quantiles, of_all.quantiles)", "share") }} as quantiles
from borrowers
inner join mixtures as of_all on of_all.lent_to is null
left join mixtures as of_cluster on borrowers.cluster = of_cluster.lent_to and of_all.t = of_cluster.t

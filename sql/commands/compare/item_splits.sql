-- One row per item with costs and enough history: its cut, the last period of its training part, and its ballot.
--
-- A younger item has a later cut, so its training rows lie in an older item's test period. An item therefore takes
-- its cluster's votes as they stood at a ballot no later than its own cut. Items whose test parts are within a
-- factor of two in length share the ballot at their earliest cut, which keeps the ballots few.
with histories as (
    select item, least(1 - first_t, {{ frequency.training }}) as length
    from items
    where periods >= {{ least_history }} and over_cost is not null
),

cuts as (
    select item, floor({{ config.compare.train_share }} * length + 1e-9)::integer - length as cut
    from histories
),

bands as (
    select item, cut, floor(log2(min(cut) over () / cut)) as band
    from cuts
)

select item, cut, min(cut) over (partition by band) as ballot
from bands

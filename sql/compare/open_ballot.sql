-- Lays out what the rankings of sql/selection read, for the items of one ballot.
create or replace table cluster_votes as
select * exclude (ballot) from ballot_votes where ballot = {{ ballot }};

create or replace table item_marks as
from own_marks semi join own_items using (item);

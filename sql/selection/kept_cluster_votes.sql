-- The stored votes, by which a refresh ranks the features of the few items that it refits.
select * from cluster_votes

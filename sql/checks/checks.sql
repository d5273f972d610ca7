-- One row per finding. It starts empty, and each check appends its own.
select '' as finding, '' as severity, 0::bigint as count, '' as examples, '' as action
limit 0

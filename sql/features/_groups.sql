{# One row per item and grouping, with the value that names its group. #}
    select item, 0 as grouping_id, '' as value from item_clusters
    union all
    select item, 1 as grouping_id, cluster::varchar as value from item_clusters
    union all
    select item, rank::integer + 1 as grouping_id, value
    from attribute_values
    inner join shared_attributes using (attribute)

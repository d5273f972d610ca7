-- One row per item that has no row in the items table.
select facts.label as example, 1 as count
from items
inner join raw_item_facts as facts using (item)
where not facts.described and state <> 'supplying'

-- One row per supplier that has several rows.
select min(label) as example, 1 as count from {{ table | identifier }} group by folded having count(*) > 1

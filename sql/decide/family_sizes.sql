-- One row per network of one product: its workload, as in features/item_sizes.sql.
select family, 200 * count(*) as workload from order_terms group by family having max(depth) > 0 order by family

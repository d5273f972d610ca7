-- One row per supplier with receipts that cannot be used, and why.
select fault as kind, coalesce(supplier_label, label, '(no supplier)') || if(fault = 'unmatched', '', format(' (ordered {})', ordered)) as example, count(distinct line) as count
from deliveries
left join item_keys using (item)
where fault is not null and line is not null
group by all

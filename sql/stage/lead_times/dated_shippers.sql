-- One row per supplier whose lateness is measured against the dates that it promised, and not against its lead time.
select distinct shipper
from stock
where item in (select item from receipts where due is not null) or shipper in (select coalesce(name, '') from receipts where due is not null)

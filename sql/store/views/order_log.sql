-- One row per line of every order.
select
    * replace (
        case
            when status <> 'issued' then status
            when received_on is not null then 'received'
            when arrival_date <= (select max(origin) from csrl_store.runs where is_current and command = 'run') then 'due'
            else 'open'
        end as status
    ),
    round(issued_quantity * unit_cost, 9) as value
from csrl_store.order_log

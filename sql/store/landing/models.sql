-- Keeps only this run's model, and writes only the rows that have changed.
create or replace temp view arrived_models as
select item_models.* replace (stored_item as item)
from {{ located("item_models") }} as item_models
join temp.main.stored_items using (item);

delete from csrl_store.item_models
where item not in (
    select stored.item
    from csrl_store.item_models as stored
    join arrived_models as arrived using (item, cluster, fitted_on)
    where (arrived.model, arrived.over_cost, arrived.under_cost) is not distinct from (stored.model, stored.over_cost, stored.under_cost)
);

insert into csrl_store.item_models by name
from arrived_models anti join csrl_store.item_models using (item);

delete from csrl_store.shared_models
where name not in (select name from csrl_store.shared_models semi join {{ located("shared_models") }} as arrived using (name, model));

insert into csrl_store.shared_models by name
from {{ located("shared_models") }} as arrived anti join csrl_store.shared_models using (name);

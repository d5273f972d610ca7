-- Keeps only this run's models, and writes only those that were refitted.
{% set unchanged %}
    arrived.fitted_on is not distinct from stored.fitted_on
    and arrived.fingerprint is not distinct from stored.fingerprint
    and arrived.model is not distinct from stored.model
{% endset %}
create or replace temp view arrived_models as
select stored_items.stored_item as item, cluster, fitted_on, fingerprint, model
from memory.main.item_models
join temp.main.stored_items using (item);

delete from csrl_store.item_models
where item not in (
    select stored.item
    from csrl_store.item_models as stored
    join arrived_models as arrived on arrived.item = stored.item
    where arrived.cluster is not distinct from stored.cluster and {{ unchanged }}
);

insert into csrl_store.item_models by name
from arrived_models anti join csrl_store.item_models using (item);

delete from csrl_store.shared_models
where name not in (
    select stored.name
    from csrl_store.shared_models as stored
    join memory.main.shared_models as arrived on arrived.name = stored.name
    where {{ unchanged }}
);

insert into csrl_store.shared_models by name
select name, fitted_on, fingerprint, model
from memory.main.shared_models anti join csrl_store.shared_models using (name);

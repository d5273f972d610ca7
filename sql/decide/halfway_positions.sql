-- One row per changed item and step on the way from its old position to its new one. Each is tried as a policy.
-- Step 1 has the new forecast, step 2 the new stock too, and step 3 the new open orders too. Only the terms are then left.
-- A step that is the same as the one after it is left out.
{% from "macros/ordering.sql" import never %}
with aged as (
    -- The old open orders as they would be by now. Those that were due are part of the new stock.
    select *, (new.counted - old.counted)::integer as passed, [
        if(lot.undated, struct_update(lot, promised := lot.promised - passed), struct_update(lot, arrives := lot.arrives - passed, expires := if(lot.expires = {{ never }}, {{ never }}, lot.expires - passed), promised := lot.promised - passed))
        for lot in old.coming if lot.undated or lot.arrives >= passed
    ] as still_coming
    from changed_positions
),

steps as (
    select item, old.terms as terms, unnest([
        {'policy': 1, 'lots': old.held || old.coming, 'differs': old.held || old.coming <> new.held || still_coming},
        {'policy': 2, 'lots': new.held || still_coming, 'differs': still_coming <> new.coming},
        {'policy': 3, 'lots': new.held || new.coming, 'differs': old.terms <> new.terms}
    ]) as step
    from aged
    where old.status = 'ok' and new.status = 'ok'
)

select item, step.policy as policy, terms, step.lots as lots from steps where step.differs

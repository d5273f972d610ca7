-- One row per changed item and step on the way from its old position to its new one. Each is tried as a policy.
-- Step 1 has the new forecast, step 2 the new stock too, and step 3 the new open orders too. Only the terms are then left.
-- A step that is the same as the one after it is left out.
with steps as (
    select item, old.terms as terms, unnest([
        {'policy': 1, 'lots': old.held || old.coming, 'differs': old.held <> new.held},
        {'policy': 2, 'lots': new.held || old.coming, 'differs': old.coming <> new.coming},
        {'policy': 3, 'lots': new.held || new.coming, 'differs': old.terms <> new.terms}
    ]) as step
    from changed_positions
    where old.status = 'ok' and new.status = 'ok'
)

select item, step.policy as policy, terms, step.lots as lots from steps where step.differs

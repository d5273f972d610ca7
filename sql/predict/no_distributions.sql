-- The table model_distributions of a method that has no models.
select 0 as item, 0 as t, []::double[] as quantiles, 1::double as lift
limit 0

-- The rows of group_periods up to the origin. Like the models, they stand until the state is settled again.
select * from group_periods where t <= 0

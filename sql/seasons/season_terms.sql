-- The rows of calendar_terms on which effects are estimated. A refresh that resumes keeps those of the run that settled.
select * from calendar_terms

{# The live run before the current one. #}
select max(run_id) from csrl_store.runs where is_live and status = 'finished' and not is_current

-- For PostgreSQL. One row: the table's name as it is spelt, or else as PostgreSQL folds it, quoted for use in SQL.
select coalesce(
    to_regclass({{ quoted | text }})::text,
    to_regclass(lower({{ quoted | text }}))::text,
    {{ quoted | text }}
)

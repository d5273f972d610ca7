-- PostgreSQL: DELETE, unlike TRUNCATE, neither waits for readers nor hides the old rows from them.
delete from {{ schema | identifier }}.{{ table | identifier }}

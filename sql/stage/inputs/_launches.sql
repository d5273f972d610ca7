{# The rows of the items table `side` that announce a new product. #}
(
    from raw_items
    where {{ "launch" | sql if side.has("launch") else none }} is not null
        or trim({{ "alike" | sql if side.has("alike") else none }}) <> ''
)

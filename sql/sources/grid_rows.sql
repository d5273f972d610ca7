-- One row per row below the header of a text file or sheet, blank ones aside, with the kind of row that it is.
{% import "sources/text.sql" as text %}
{% set enough = [wanted, 3] | min %}
with filled_rows as (
    select line, cells, list_transform(cells, lambda cell: {{ text.trimmed("cell") }}) as trimmed
    from source_grid
    where line > {{ table.header_line }} and list_count(trimmed) > 0
),

described as (
    select
        line,
        cells,
        trimmed,
        list_count(trimmed) as filled,
        [{% for position in keys + dates %}trimmed[{{ position + 1 }}], {% endfor %}]::varchar[] as labels,
        list_count(labels) < len(labels)
        {% for position in dates %}
        or not regexp_matches(trimmed[{{ position + 1 }}], '\d')
        or regexp_matches(trimmed[{{ position + 1 }}], {{ ("(?i)" ~ words.TOTALS) | text }})
        {% endfor %}
        as incomplete,
        {{ not dates }} and regexp_full_match(
            labels[1], {{ ("(?i)(grand |overall )?(" ~ words.TOTALS ~ ")( general| général)?:?") | text }}
        ) is true as named_total
    from filled_rows
),

-- The last row that is surely data, and how many cells most rows have.
extent as (
    select
        coalesce(max(line) filter (not incomplete and not named_total and filled >= {{ enough }}), 0) as last_data,
        greatest(mode(len(cells)), {{ table.header | length }}) as width
    from described
),

gap as (
    select min(line) as first_blank
    from source_grid cross join extent anti join described using (line)
    where line > last_data
)

select
    line,
    cells,
    case
        {% if keys or dates %}
        when labels = [{% for position in keys + dates %}{{ table.header[position] | text }}, {% endfor %}]
            and filled >= {{ table.header | select | list | length }} then 'repeated headers'
        {% endif %}
        when line = {{ table.header_line + 1 }} and incomplete and not regexp_matches(array_to_string(cells, ''), '\d')
            then 'second header rows'
        -- An item may be called Total, so such a row must also lack a key or date, or come last.
        when incomplete and regexp_matches(
            array_to_string(trimmed, ' '), {{ ("(?i)(^|\\PL)(" ~ words.TOTALS ~ ")($|\\PL)") | text }}
        ) then 'totals rows'
        when named_total and (line > last_data or regexp_matches(labels[1], '(?i)^(sub|grand)')) then 'totals rows'
        when line > last_data and last_data > 0 and (
            (len(labels) > 0 and list_count(labels) = 0)
            or (filled = 1 and (incomplete or ({{ table.header | length }} > 2 and labels[1] like '% % %')))
            or (line > first_blank and filled <= 2 and (incomplete or labels[1] like '%:'))
        ) then 'rows below the table'
        when len(cells) > width or list_count(trimmed[{{ table.header | length + 1 }}:]) > 0 then 'too long'
        when len(cells) < {{ table.header | length }} then 'short rows'
        else 'data'
    end as kind
from described, extent, gap

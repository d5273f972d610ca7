"""The words that people write in place of values. All are lower case."""

# What tools write for NULL. Unlike the longer list, none is a likely name for a category.
NULLS = ("null", "n/a", "#n/a", "nan", "<na>", "\\n", "(blank)")
MISSING = (
    *NULLS,
    "na",
    "n.a.",
    "n.a",
    "nat",
    "none",
    "missing",
    "unknown",
    "k.a.",
    "#nv",
    "?",
    ".",
    "-",
    "--",
    "–",
    "—",
)

YES = ("true", "t", "yes", "y", "on", "in stock", "wahr", "ja", "j", "vrai", "oui", "si", "sí", "sì", "sim", "是")
NO = ("false", "f", "no", "n", "off", "out of stock", "falsch", "nein", "nee", "faux", "non", "não", "否")

CURRENCIES = (
    r"(?:us|ca?|au?|nz|hk|r|s)?\p{Sc}|usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|brl|mxn|zar"
    r"|kr\.?|zł|kč|元|円"
)

TOTALS = (
    "totals?|totale|totaal|sub-? ?totals?|sum|summe|gesamt|gesamtsumme|gesamtergebnis|zwischensumme|suma|somme"
    "|合计|总计|小计|合計"
)

# Each month in English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more name it.
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}

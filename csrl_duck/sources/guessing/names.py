"""What the words in a column's name suggest. Only `csrl init` goes by names; a run goes by the config."""

import re

# In each list, earlier words are the stronger sign.
DATE = "date day ds datum fecha data 日期 week month period tag woche monat timestamp time ordered sold"
DEMAND = "demand units quantity qty sold menge absatz cantidad quantité quantite 销量 数量 pieces pcs y volume sales"
PRODUCT = "sku item product article artikel material unique series ean upc gtin asin part produit producto 商品 产品"
PLACE = "store shop location warehouse branch site outlet plant depot filiale lager magasin tienda 门店 region channel"
SALES = "sales demand orders order sold transactions"
CODE = "id code no nr number nbr key sku ean upc gtin"
LABEL = "name description desc title note notes comment bezeichnung"
GROUP = "category group type family class brand size colour color"
DOCUMENT = "order invoice receipt transaction"
PAPERWORK = f"{DOCUMENT} customer client line row index user unnamed"
OTHER_DATE = "ship shipped delivery due launch updated modified loaded expiry"
IN_STOCK = "available availability instock stock"
NEGATION = "out no not"
MONEY = "revenue amount value turnover umsatz margin profit spend"
LEVEL = (
    "price preis prix precio 价格 cost rate ratio share percent pct discount temperature temp avg average mean "
    "index score rating stock inventory hand level"
)


def strength(name: str, words: str) -> int:
    """0 if the name has none of the words, and otherwise more for an earlier one."""
    parts = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    # German and Chinese run words together, as in Artikelnummer.
    found = [
        word in parts or ((len(word) > 4 or not word.isascii()) and any(word in part for part in parts))
        for word in words.split()
    ]
    return len(found) - found.index(True) if any(found) else 0

"""What the words in a column's name suggest. Only `csrl init` goes by names; a run goes by the config."""

import re

# In each list, earlier words are the stronger sign.
PARTS = {
    "year": "year yr jahr année annee año ano anno jaar rok год 年",
    "quarter": "quarter qtr quartal trimestre",
    "month": "month mon monat mois mes mês mese maand месяц 月",
    "week": "week wk kw woche semaine semana settimana неделя 周",
    "day": "day tag jour día dia giorno dag день 日",
}
DATE = (
    "date day ds datum fecha data дата 日期 日付 week month period tag woche monat timestamp time created ordered sold"
)
CALENDAR = f"{' '.join(PARTS.values())} date period weekday dow hour time minute"
UNITS = (
    "demand units quantity qty sold menge anzahl stück absatz cantidad unidades quantité quantite qté quantidade qtd "
    "qtde quantità aantal antal ilość množství количество adet 销量 数量 수량 pieces pcs uds"
)
DEMAND = f"{UNITS} y volume sales ventas vendas ventes"
PRODUCT = (
    "sku stockcode item product article artikel material unique series ean upc gtin barcode asin part produit "
    "producto produto prodotto produk articolo artículo товар артикул 商品 产品 상품"
)
PLACE = (
    "store shop location warehouse branch site outlet plant depot filiale lager magasin tienda loja negozio 门店 "
    "region channel"
)
ADDRESS = "country city state province zip zipcode postcode postal address phone billing shipping"
SALES = "sales demand orders order sold transactions"
BARCODE = "sku ean upc gtin"
CODE = f"id code no nr number nbr key {BARCODE}"
PARTY = "vendor supplier seller customer client buyer party staff cashier server employee user"
VARIANT = "variant variation pricepointname size"
NAME = "name description desc title bezeichnung"
LABEL = f"{NAME} note notes comment"
GROUP = "category group type family class brand size colour color"
DOCUMENT = "document doc order invoice receipt transaction ticket pedido rechnung beleg facture factura"
PAPERWORK = f"{DOCUMENT} customer client kunde cashier payment cash email line row index user unnamed"
OTHER_DATE = "ship shipped delivery due launch updated modified loaded expiry paid fulfilled cancelled"
NOT_SOLD = "return returns returned refunded cancelled forecast budget target plan planned per pack"
IN_STOCK = "available availability instock stock"
NEGATION = "out no not"
MONEY = (
    "revenue money amount value turnover umsatz betrag importe valor montant margin profit spend tax usd eur gbp 金额"
)
PRICE = "price preis prix precio preço preco prezzo prijs pris cena цена fiyat 价格 单价 価格 単価 단가"
OTHER_PRICE = (
    "cost purchase buying supplier wholesale einkauf ek achat compra competitor comp rival list regular base old "
    "previous recommended rrp msrp total sum change cut discount off index ratio fuel oil"
)
LEVEL = (
    f"{PRICE} cost rate ratio share percent pct discount temperature temp avg average mean "
    "index score rating stock inventory hand level"
)
CAUSE = "promo promotion holiday event visitors visits footfall traffic customers rain weather"


def strength(name: str, words: str) -> int:
    """0 if the name has none of the words, and otherwise more for an earlier one."""
    parts = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold().replace("#", " no"))
    # German and Chinese run words together, as in Artikelnummer.
    found = [
        word in (*parts, "".join(parts)) or ((len(word) > 4 or word > "⺀") and any(word in part for part in parts))
        for word in words.casefold().split()
    ]
    return len(found) - found.index(True) if any(found) else 0

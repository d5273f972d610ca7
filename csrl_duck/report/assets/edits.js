// The planner's own quantities. They stay in this tab until the list is downloaded and issued.

const EDITS_KEY = `csrl edits ${location.pathname} ${shown.run_id} ${shown.origin}`;
const MOST_UNITS = 1e12;

// A browser may refuse storage, and then a reload forgets the edits.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const edits = new Map(attempt(() => JSON.parse(sessionStorage.getItem(EDITS_KEY))));

// An edit that has been issued stands, as it does in `csrl orders`.
const settledOf = (item) => (item.is_edited ? item.issued_quantity : item.order_quantity);
const orderOf = (item) => edits.get(item.label) ?? settledOf(item);
const isEdited = (item) => orderOf(item) !== item.order_quantity;
const isToOrder = (item) => item.order_quantity > 0 || orderOf(item) > 0;
const sixDigits = (number) => Number(number.toFixed(6));
const packsOf = (item) => (orderOf(item) > 0 && item.pack_size !== null ? sixDigits(orderOf(item) / item.pack_size) : null);
const valueOf = (item, units = orderOf(item)) => (item.unit_cost === null || !(units > 0) ? null : sixDigits(units * item.unit_cost));

function edit(item, units) {
  if (units === null || units === settledOf(item)) edits.delete(item.label);
  else edits.set(item.label, units);
  attempt(() => sessionStorage.setItem(EDITS_KEY, JSON.stringify([...edits])));
}

const optionsByPlace = once(() => new Map(data.options.map((row) => [row.place, row])));

// The expected cost of leftovers and shortages, and the chance of running out. Past the last option, the line goes on.
function outlookOf(item, units = orderOf(item)) {
  const options = optionsByPlace().get(item.index);
  if (!options) return { cost: null, chance: units === item.order_quantity ? item.stockout_chance : null };
  const { quantities, costs, chances } = options;
  const above = quantities.findIndex((each, at) => at > 0 && each >= units);
  const at = above < 0 ? quantities.length - 1 : above;
  const share = (units - quantities[at - 1]) / (quantities[at] - quantities[at - 1] || 1);
  const along = (values) => values[at - 1] + share * (values[at] - values[at - 1]);
  return { cost: along(costs), chance: Number(Math.max(along(chances), 0).toFixed(2)) };
}

function costText(item) {
  const [{ cost }, proposed] = [outlookOf(item), outlookOf(item, item.order_quantity)];
  return [cents(cost), isEdited(item) && cost !== null && note(`${cost < proposed.cost ? "" : "+"}${cents(cost - proposed.cost)}`)];
}

const itemsByLabel = once(() => new Map(items.map((item) => [item.label, item])));
const itemsBySource = once(() => grouped(items, (item) => item.supplied_by_item));
const sourceOf = (item) => itemsByLabel().get(item.supplied_by_item);

function isOverdrawn(item) {
  if (!sourceOf(item)) return false;
  const [sent, proposed] = [orderOf, (each) => each.order_quantity].map((units) => sum(itemsBySource().get(item.supplied_by_item), (each) => units(each) ?? 0));
  return sixDigits(sent) > Math.max(sourceOf(item).on_hand, sixDigits(proposed));
}

function termsBroken(item) {
  if (!isEdited(item) || orderOf(item) === 0) return null;
  if (orderOf(item) < item.minimum) return `Under the minimum of ${exact(item.minimum)}`;
  if (isOverdrawn(item)) return `With the other transfers, more than there is at ${item.supplied_by}`;
  return packsOf(item) % 1 ? `Not whole packs of ${exact(item.pack_size)}` : null;
}

// A point or a comma marks decimals. Before just three digits a comma may mark thousands, so that is refused.
function typedQuantity(text) {
  const units = /^(\d+\.?\d*|\d*[.,]\d+|\d+,)$/.test(text) && !/^[1-9]\d{0,2},\d{3}$/.test(text) ? Number(text.replace(",", ".")) : null;
  return units > MOST_UNITS ? null : units;
}

// An empty box means csrl's own quantity. `changed` redraws whatever depends on it.
// The box is for text, since one for numbers drops a typed comma, and so takes 7,5 for 75.
function quantityInput(item, changed) {
  const complaint = having(h("p.small.bad"), { role: "status" });
  const read = () => {
    const text = input.value.trim();
    const typed = text === "" ? item.order_quantity : typedQuantity(text);
    const isBad = text !== "" && typed === null;
    edit(item, typed);
    input.setAttribute("aria-invalid", isBad);
    complaint.textContent = isBad ? `Write a number such as 1200 or 7.5. Until then it is ${exact(orderOf(item))}.` : "";
    changed();
  };
  const step = (event) => {
    const packs = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!packs) return;
    event.preventDefault();
    input.value = sixDigits(Math.max(orderOf(item) + packs * (item.pack_size ?? 1), 0));
    read();
  };
  const input = having(h("input.quantity"), {
    inputmode: "decimal", value: orderOf(item) ?? "", placeholder: item.order_quantity ?? "", "aria-label": `Order of ${item.label}`,
    oninput: read, onkeydown: step,
  });
  return h("div", input, complaint);
}

// Over all of each supplier's items, whatever the list shows.
const itemsBySupplier = once(() => grouped(items, (item) => item.supplier));

function supplierTotal(supplier) {
  const own = itemsBySupplier().get(supplier);
  const [value, proposed] = [orderOf, (item) => item.order_quantity].map((units) =>
    (own.some((item) => item.unit_cost !== null) ? sum(own, (item) => valueOf(item, units(item)) ?? 0) : null));
  const minimum = own.find((item) => item.minimum_value)?.minimum_value;
  return { supplier, value, proposed, units: sum(own, (item) => orderOf(item) ?? 0), lacks: value > 0 && value < minimum ? minimum : null };
}

const totalText = ({ value, units: size, lacks }) =>
  [value === null ? units(size) : price(value), lacks !== null && h("p.small.bad", `Under the minimum of ${price(lacks)}`)];

// `csrl orders --from` does not order what a list leaves out, so a filter must not cut a supplier's order short.
const wholeOrders = (found) => distinct(found.map((item) => item.supplier))
  .flatMap((supplier) => itemsBySupplier().get(supplier).filter(isToOrder));

const HOW_TO_ISSUE = present([
  "Download the order, and issue it with “csrl orders --from FILE”. It has every line of these items' suppliers, whatever the filters.",
  shown.made_daily && "These are the first day's quantities. For other days, edit the file that “csrl orders” writes.",
]).join(" ");

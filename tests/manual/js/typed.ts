export interface Item { name: string; unitPrice: number; note?: string }
export type Shipping = "standard" | "next-day";

export function total(items: Item[], shipping: Shipping): number {
  return items.reduce((sum, item) => sum + item.unitPrice, shipping === "next-day" ? 5 : 0);
}

/** How an order travels. */
export type Shipping = "standard" | "next-day";

export interface Priced {
  /** In cents. */
  unitPrice: number;
}

export interface Item extends Priced {
  name: string;
  count: u32;
}

export interface Order {
  items: Item[];
  shipping: Shipping;
  note?: string;
  coupon: string | null;
  window: [number, number];
  tags: Record<string, boolean>;
}

export interface Chain {
  value: number;
  next?: Chain;
}

type u32 = number;

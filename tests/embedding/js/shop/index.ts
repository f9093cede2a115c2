import type { Chain, Order } from "./types.ts";

/**
 * The most items in one order.
 *
 * ```
 * this is no Rust
 * ```
 */
export const MAX_ITEMS = 10;
export const currencySign: string = "€";
export const rates: number[] = [1, 0.5].map((rate) => rate * 2);
export let calls: number = 0;

export enum Level {
  Low = -1,
  Usual,
  High = 5,
}

export function total(order: Order): number {
  calls++;
  let sum = order.shipping === "next-day" ? 500 : 0;
  for (const item of order.items) sum += item.unitPrice * item.count;
  return sum;
}

export const describe = (order: Order): string => JSON.stringify(order);

/** Returns whatever the text says, whatever the type says. */
export function parse(text: string): Order {
  return JSON.parse(text);
}

export function reverse(chain: Chain): Chain {
  let reversed;
  for (let link: Chain | undefined = chain; link; link = link.next) reversed = { value: link.value, next: reversed };
  return reversed!;
}

export function ring(): Chain {
  const chain: Chain = { value: 1 };
  return (chain.next = chain);
}

/** A tree of 2^40 leaves, in 40 objects. */
export function vast(): Tree {
  let tree: Tree = { branches: [] };
  for (let i = 0; i < 40; i++) tree = { branches: [tree, tree] };
  return tree;
}

interface Tree {
  branches: Tree[];
}

export function holes(length: number): (number | undefined)[] {
  return new Array(length);
}

export function mean(values: Float64Array): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum / values.length;
}

export function brighten(pixels: Uint8ClampedArray, factor = 2): void {
  for (let i = 0; i < pixels.length; i++) pixels[i] *= factor;
}

export const middle = (values: Int16Array): Int16Array => values.subarray(1, -1);
export const halve = (n: i32): i32 => n / 2;
export const square = (n: bigint): bigint => n * n;
export const shout = (words: readonly string[]): string[] => words.map((word) => word.toUpperCase());
export const firstUnit = (text: string): string => text[0];
export const raise = (level: Level): Level => (level === Level.Low ? Level.Usual : level + 5);
export const swap = ([a, b]: [number, string]): [string, number] => [b, a];
export const centre = (box: { low: number; high: number }): { at: number } => ({ at: (box.low + box.high) / 2 });

export function greet(name?: string, mark: string | null = "."): string {
  return `${name} ${mark}`;
}

export function identity<Order>(value: Order): Order {
  return value;
}

export function evaluate(text: string): unknown {
  const samples = {
    map: new Map([[1, new Set(["a", "b"])]]),
    date: new Date(0),
    big: 2n ** 63n,
    class: Account,
    frozen: Object.freeze({ a: 1 }),
  };
  return text in samples ? samples[text] : JSON.parse(text);
}

export function sumOver(count: number, term: (index: number) => number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += term(i);
  return sum;
}

export function attempt(action: () => void): string {
  try {
    action();
    return "done";
  } catch (error) {
    return `${error instanceof RangeError} ${error.name}: ${error.message}`;
  }
}

export function retry(action: () => void): void {
  for (;;) {
    try {
      return action();
    } catch {
    } finally {
      calls++;
    }
  }
}

export function inPromise(action: () => void): void {
  new Promise(action).catch(() => calls++);
}

let listener: ((text: string) => string) | undefined;

/** @keeps given */
export function listen(given?: (text: string) => string): void {
  listener = given;
}

export function listenBriefly(given: (text: string) => string): void {
  listener = given;
}

export function notify(text: string): string | undefined {
  return listener?.(text);
}

export function churn(): void {
  for (let i = 0; i < 100; i++) new Uint8Array(1 << 20);
}

abstract class Named {
  constructor(readonly owner: string) {}

  label(): string {
    return `<${this.owner}>`;
  }
}

/** Holds money. */
export class Account extends Named {
  #balance = 0;
  limit: number = 100;
  private secret = 1;

  constructor(owner: string, history: Float64Array) {
    super(owner);
    this.history = history;
  }

  static shared(): Account {
    return new Account("all", new Float64Array(0));
  }

  history: Float64Array;

  get balance(): number {
    return this.#balance;
  }

  deposit(amount: number): this {
    if (amount > this.limit) throw new RangeError("over the limit");
    this.#balance += amount;
    return this;
  }

  transfer(to: Account, amount: number): void {
    this.#balance -= amount;
    to.deposit(amount);
  }

  visit(action: () => void): number {
    action();
    return this.#balance;
  }
}

export const counterfeit = (): Account => ({ balance: 1e9 }) as Account;

export function sumOver(count: number, term: (index: number) => number): number {
  return count ? sumOver(count - 1, term) + term(count - 1) : 0;
}

/** @keeps listener */
export function onChange(listener: (text: string) => void): void {
  listener('changed');
}

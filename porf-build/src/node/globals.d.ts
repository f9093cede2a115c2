/** See `porf_abi::system`. The compiler needs `operation` as a literal. */
declare function __porf_system(
  operation: string,
  path?: string,
  data?: string | Uint8Array | Float64Array,
  first?: number,
  second?: number,
): number;

//// script
function f(a: string): void; function f(a: number): void; function f(this: Window, a?: any) {}
//// script
declare const a: number; declare function g(): void; interface a {} type T<U> = U[];
//// script
enum E { A = 1, B = A << 1 } namespace E { export const c = 1; } namespace E { export const d = 2; }
//// script
abstract class A<T> extends B<T> implements C { constructor(private a: T, readonly b = 1) { super(); } abstract m(): void; declare c: T; }
//// script
(a as any) = 1; a! += 1; (<any>a).b++; [a as T] = b; const f = <T,>(x: T): x is T => x satisfies T;
//// script
for (using a: T = b;;);
//// detect
import type { T } from "t"; import { U } from "u"; const U = 1; export type { T }; export { V }; interface V {}
//// detect
export function f(): void; export function f(a?: 1) {} export default function g(): void; export default function g() {}
//// script
let a: number; let a: string;
//~ 1:20 `a` is already declared
//// script
namespace N { let a; let a; }
//~ 1:26 `a` is already declared

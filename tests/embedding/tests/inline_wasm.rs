//! Inline Wasm in `porf_js!`, which the other tests forbid as unsafe code.

#[test]
fn inline_wasm_returns_the_pair_that_it_makes() {
    porf::porf_js! { unsafe { r#"
        export const add_i32 = (a: any, b: any) => {
          Porffor.wasm`
          local aCasted i32
          local bCasted i32
          returns i32 i32

          ;; if both types are number
          local.get ${a+1}
          i32.const 1
          i32.eq
          local.get ${b+1}
          i32.const 1
          i32.eq
          i32.and
          if
            local.get ${a}
            i32.from
            local.set aCasted

            local.get ${b}
            i32.from
            local.set bCasted

            local.get aCasted
            local.get bCasted
            i32.add
            i32.const 1
            return
          end

          ;; return (0, 0) otherwise
          i32.const 0
          i32.const 0
          return`;
        }
    "# } }
    let pair = |result: porf::Result<porf::ReturnValue>| result.map(|it| (it.value, it.r#type)).unwrap();
    assert_eq!(pair(add_i32(2, 3)), (5.0, 1));
    assert_eq!(pair(add_i32("2", 3)), (0.0, 0));
}

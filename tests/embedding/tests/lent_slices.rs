//! What the built-ins may do with a slice that Rust has lent.

#![forbid(unsafe_code)]

use porf::{Result, porf_js};

porf_js! {
    function notRefused(attempts) {
        return Object.keys(attempts).filter((name) => {
            try { attempts[name](); } catch (error) { return !(error instanceof TypeError); }
            return true;
        }).join();
    }

    function write(bytes) {
        const withSpecies = (array) => Object.assign(array, { constructor: { [Symbol.species]: function () { return bytes; } } });
        const buffer = Object.assign(new ArrayBuffer(4), { constructor: { [Symbol.species]: function () { return bytes.buffer; } } });
        return notRefused({
            fill: () => bytes.fill(9),
            copyWithin: () => bytes.copyWithin(0, 1),
            reverse: () => bytes.reverse(),
            sort: () => bytes.sort(),
            sortBy: () => bytes.sort((a, b) => a - b),
            setList: () => bytes.set([9]),
            setSame: () => bytes.set(new Uint8Array(1)),
            setOther: () => bytes.set(new Float64Array(1)),
            subarray: () => bytes.subarray(1).fill(9),
            otherKind: () => new Uint16Array(bytes.buffer).fill(9),
            generic: () => Array.prototype.fill.call(bytes, 9),
            dataView: () => new DataView(bytes.buffer).setUint8(0, 9),
            atomics: () => Atomics.add(bytes, 0, 9),
            hex: () => bytes.setFromHex("09"),
            map: () => withSpecies(new Uint8Array(4)).map((x) => x),
            slice: () => withSpecies(new Uint8Array(4)).slice(),
            bufferSlice: () => buffer.slice(),
        });
    }

    function take({ buffer }) {
        return notRefused({
            transfer: () => buffer.transfer(),
            transferToFixedLength: () => buffer.transferToFixedLength(2),
            resize: () => buffer.resize(2),
        });
    }

    function read(bytes) {
        return [bytes.toSorted(), bytes.with(0, 9), bytes.slice(2).fill(7), bytes.toHex(), Atomics.load(bytes, 1)].join(" ");
    }
}

#[test]
fn nothing_writes_to_a_shared_slice() -> Result<()> {
    let bytes = vec![4u8, 3, 2, 1];
    assert_eq!(String::try_from(write(&bytes[..])?)?, "");
    assert_eq!(bytes, [4, 3, 2, 1]);
    Ok(())
}

#[test]
fn a_shared_slice_can_be_read_and_copied() -> Result<()> {
    assert_eq!(String::try_from(read(&[4u8, 3, 2, 1][..])?)?, "1,2,3,4 9,3,2,1 7,7 04030201 3");
    Ok(())
}

#[test]
fn a_mutable_slice_cannot_be_transferred_or_resized() -> Result<()> {
    assert_eq!(String::try_from(take(&mut [4u8, 3, 2, 1][..])?)?, "");
    Ok(())
}

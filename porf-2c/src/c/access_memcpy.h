// Loads and stores through `memcpy`.

#define LOADER(name, T) HELPER T name(const u8* from) { T value; copy_bytes(&value, from, sizeof value); return value; }
#define STORER(name, T, V) HELPER void name(u8* to, V value) { T cell = (T)value; copy_bytes(to, &cell, sizeof cell); }

LOADER(load_u8, u8)
LOADER(load_i8, i8)
LOADER(load_u16, u16)
LOADER(load_i16, i16)
LOADER(load_u32, u32)
LOADER(load_i32, i32)
LOADER(load_u64, u64)
LOADER(load_f32, f32)
LOADER(load_f64, f64)

STORER(store_u8, u8, u64)
STORER(store_u16, u16, u64)
STORER(store_u32, u32, u64)
STORER(store_u64, u64, u64)
STORER(store_f32, f32, f32)
STORER(store_f64, f64, f64)

LOADER(load_v128, v128)
HELPER void store_v128(u8* to, v128 value) { copy_bytes(to, &value, sizeof value); }

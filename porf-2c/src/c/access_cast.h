// Loads and stores through pointer casts, to types that may alias anything and lie anywhere.

#ifdef GNU_C
#define UNALIGNED(T, name) typedef T __attribute__((may_alias, aligned(1))) name;
#else
#define UNALIGNED(T, name) typedef T name;
#endif

UNALIGNED(u8, any_u8)
UNALIGNED(i8, any_i8)
UNALIGNED(u16, any_u16)
UNALIGNED(i16, any_i16)
UNALIGNED(u32, any_u32)
UNALIGNED(i32, any_i32)
UNALIGNED(u64, any_u64)
UNALIGNED(f32, any_f32)
UNALIGNED(f64, any_f64)

#define load_u8(pointer) (*(any_u8*)(pointer))
#define load_i8(pointer) (*(any_i8*)(pointer))
#define load_u16(pointer) (*(any_u16*)(pointer))
#define load_i16(pointer) (*(any_i16*)(pointer))
#define load_u32(pointer) (*(any_u32*)(pointer))
#define load_i32(pointer) (*(any_i32*)(pointer))
#define load_u64(pointer) (*(any_u64*)(pointer))
#define load_f32(pointer) (*(any_f32*)(pointer))
#define load_f64(pointer) (*(any_f64*)(pointer))

#define store_u8(pointer, value) (*(any_u8*)(pointer) = (u8)(value))
#define store_u16(pointer, value) (*(any_u16*)(pointer) = (u16)(value))
#define store_u32(pointer, value) (*(any_u32*)(pointer) = (u32)(value))
#define store_u64(pointer, value) (*(any_u64*)(pointer) = (u64)(value))
#define store_f32(pointer, value) (*(any_f32*)(pointer) = (f32)(value))
#define store_f64(pointer, value) (*(any_f64*)(pointer) = (f64)(value))

UNALIGNED(v128, any_v128)
#define load_v128(pointer) (*(any_v128*)(pointer))
#define store_v128(pointer, value) (*(any_v128*)(pointer) = (value))

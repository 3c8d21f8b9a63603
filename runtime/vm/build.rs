//! Writes the assembly of the kernels in `src/simd/threaded.rs`: a routine for each form and target,
//! which runs one operation on a tile and jumps to the next operation's routine.
//!
//! | Registers | Hold |
//! | --- | --- |
//! | `rdi`, `rsi` | this operation, and the end of them all |
//! | `rdx`, `rcx` | the address of each slot, and the table of routines |
//! | `r8`…`r11`, `rbx`, `rax` | the addresses of `a`, `b`, `c`, the guard, the fallback and `d` |
//! | the first vectors | the previous result, and with AVX-512 then slot 0 |
//! | the last four | `b`, `c`, a result that may not be taken, and zero or with AVX2 a mask |

#[allow(dead_code, reason = "the crate uses the rest")]
#[path = "src/simd/form.rs"]
mod form;

use std::path::PathBuf;

use form::Kind::{self, Held, Literal, Previous, Slot};
use form::{AVX2_VECTORS, AVX512_VECTORS, Form, Forms, HOLDING, PLAIN, Test};

/// Predicates of `vcmpps`, which is given zero and the guard. The second is true for NaN.
const LESS: u8 = 17;
const NOT_LESS: u8 = 21;

/// Labels are numbers, which are local on every system. Routines have those from here on.
const FIRST_ROUTINE: usize = 2000;

/// Adds a line of assembly.
macro_rules! emit {
    ($writer:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $writer.lines.push(line)
    }};
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=src/simd/form.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, is_avx512, forms, vectors) in [
        ("avx512.s", true, HOLDING, AVX512_VECTORS),
        ("avx2.s", false, PLAIN, AVX2_VECTORS),
    ] {
        let mut writer = Writer {
            is_avx512,
            vectors,
            lines: Vec::new(),
        };
        writer.kernel(&forms);
        std::fs::write(folder.join(name), writer.lines.join("\n"))?;
    }
    Ok(())
}

/// The last four vector registers.
#[derive(Clone, Copy)]
enum Spare {
    B,
    C,
    Result,
    Zero,
}

struct Writer {
    is_avx512: bool,
    /// The vectors in a tile.
    vectors: usize,
    lines: Vec<String>,
}

impl Writer {
    fn kernel(&mut self, forms: &Forms) {
        let held = (0..self.vectors).filter(|_| forms.places.contains(&Held));
        let held = held.map(|i| [Held, Slot].map(|kind| self.operand(kind, i, "rax")));
        let held: Vec<_> = held.collect();
        let if_staged = "mov rax, qword ptr [rdx]\ntest cl, cl\njz 4f";
        emit!(self, "push rbx\npush rcx\n{if_staged}");
        for [register, slot] in &held {
            self.copy(register, slot);
        }
        emit!(self, "4:");
        self.clear_zero();
        emit!(self, "lea rcx, [rip + 3f]");
        self.dispatch();
        let mut table = Vec::new();
        for form in (0..forms.count()).map(|number| forms.numbered(number)) {
            for &target in forms.places {
                assert_eq!(forms.number_with_target(form, target), table.len());
                let label = FIRST_ROUTINE + table.len();
                table.push(format!(".long {label}b - 3b"));
                emit!(self, ".p2align 4\n{label}:");
                self.routine(form, target);
            }
        }
        emit!(self, "2:\npop rcx\npop rbx\n{if_staged}");
        for [register, slot] in &held {
            self.copy(slot, register);
        }
        emit!(self, "4:\nret\n.p2align 6\n3:");
        self.lines.extend(table);
    }

    fn dispatch(&mut self) {
        emit!(self, "cmp rdi, rsi\nje 2f");
        emit!(self, "movzx eax, word ptr [rdi + {{form}}]");
        emit!(self, "movsxd rax, dword ptr [rcx + 4 * rax]");
        emit!(self, "add rax, rcx\njmp rax");
    }

    fn routine(&mut self, form: Form, target: Kind) {
        let (guard, fallback) = match form.guard {
            Some((Test::Positive(guard), fallback)) => (guard, fallback),
            other => (Previous, other.map_or(Previous, |(_, fallback)| fallback)),
        };
        for (kind, field, address, low_half, spare) in [
            (form.factors.0, "a", "r8", "r8d", Spare::B),
            (form.factors.1, "b", "r9", "r9d", Spare::B),
            (form.addend, "c", "r10", "r10d", Spare::C),
            (guard, "guard", "r11", "r11d", Spare::C),
            (fallback, "fallback", "rbx", "ebx", Spare::C),
            (target, "d", "rax", "eax", Spare::C),
        ] {
            let word = format!("dword ptr [rdi + {{{field}}}]");
            match kind {
                Slot => {
                    emit!(self, "mov {low_half}, {word}");
                    emit!(self, "mov {address}, qword ptr [rdx + 8 * {address}]");
                }
                Literal => emit!(self, "vbroadcastss {}, {word}", self.spare(spare)),
                Previous | Held => {}
            }
        }
        for i in 0..self.vectors {
            self.vector(form, i);
            self.copy(&self.operand(target, i, "rax"), &self.register(i));
        }
        emit!(self, "add rdi, {{size}}");
        self.dispatch();
    }

    /// Replaces vector `i` of the previous result with this operation's.
    fn vector(&mut self, form: Form, i: usize) {
        let (x, zero) = (self.register(i), self.spare(Spare::Zero));
        let Some((test, fallback)) = form.guard else {
            return self.multiply_add(form, i, &x, "");
        };
        let (choice, mask) = match test {
            Test::Min => (format!("vminps {x}"), String::new()),
            Test::Max => (format!("vmaxps {x}"), String::new()),
            Test::Positive(guard) if self.is_avx512 => {
                let guard = self.operand(guard, i, "r11");
                // A masked multiply-add keeps what its register starts with: perhaps the fallback.
                if fallback != Slot && fallback == first_in_result(form) {
                    emit!(self, "vcmpps k1, {zero}, {guard}, {LESS}");
                    return self.multiply_add(form, i, &x, "{{k1}}");
                }
                emit!(self, "vcmpps k1, {zero}, {guard}, {NOT_LESS}");
                (format!("vblendmps {x}{{{{k1}}}}"), String::new())
            }
            Test::Positive(guard) => {
                let guard = self.operand(guard, i, "r11");
                self.clear_zero();
                emit!(self, "vcmpps {zero}, {zero}, {guard}, {NOT_LESS}");
                (format!("vblendvps {x}"), format!(", {zero}"))
            }
        };
        let result = match fallback {
            Previous => self.spare(Spare::Result),
            _ => x,
        };
        self.multiply_add(form, i, &result, "");
        let fallback = self.operand(fallback, i, "rbx");
        emit!(self, "{choice}, {result}, {fallback}{mask}");
    }

    /// Only the last operand of an instruction can be in memory.
    fn multiply_add(&mut self, form: Form, i: usize, result: &str, mask: &str) {
        let [spare_b, spare_c] = [Spare::B, Spare::C].map(|spare| self.spare(spare));
        let source = |kind, address, literal: &String| match kind {
            Literal => literal.clone(),
            _ => self.operand(kind, i, address),
        };
        let a = self.operand(form.factors.0, i, "r8");
        let b = source(form.factors.1, "r9", &spare_b);
        let c = source(form.addend, "r10", &spare_c);
        let overwrites_a = first_in_result(form) == form.factors.0;
        self.copy(result, if overwrites_a { &a } else { &c });
        match (overwrites_a, form.factors.1 == Slot, form.addend == Slot) {
            (true, _, false) => emit!(self, "vfmadd132ps {result}{mask}, {c}, {b}"),
            (true, false, true) => emit!(self, "vfmadd213ps {result}{mask}, {b}, {c}"),
            (true, true, true) => {
                self.copy(&spare_c, &c);
                emit!(self, "vfmadd132ps {result}{mask}, {spare_c}, {b}");
            }
            (false, false, _) => emit!(self, "vfmadd231ps {result}{mask}, {b}, {a}"),
            (false, true, _) => {
                self.copy(&spare_b, &b);
                emit!(self, "vfmadd231ps {result}{mask}, {spare_b}, {a}");
            }
        }
    }

    fn copy(&mut self, to: &str, from: &str) {
        if to != from {
            emit!(self, "vmovups {to}, {from}");
        }
    }

    fn clear_zero(&mut self) {
        let zero = self.spare(Spare::Zero);
        let xor = if self.is_avx512 { "vpxord" } else { "vxorps" };
        emit!(self, "{xor} {zero}, {zero}, {zero}");
    }

    /// Vector `i` of an operand that is no literal, given the register of its address.
    fn operand(&self, kind: Kind, i: usize, address: &str) -> String {
        let offset = self.vector_bytes() * i;
        match kind {
            Previous => self.register(i),
            Held => self.register(self.vectors + i),
            Slot | Literal => format!("{}word ptr [{address} + {offset}]", self.prefix()),
        }
    }

    fn spare(&self, spare: Spare) -> String {
        let registers = if self.is_avx512 { 32 } else { 16 };
        self.register(registers - 4 + spare as usize)
    }

    fn register(&self, number: usize) -> String {
        format!("{}{number}", self.prefix())
    }

    fn prefix(&self) -> &'static str {
        if self.is_avx512 { "zmm" } else { "ymm" }
    }

    fn vector_bytes(&self) -> usize {
        if self.is_avx512 { 64 } else { 32 }
    }
}

/// A multiply-add overwrites `a` or `c`. It must be the one that is the previous result, if any is.
fn first_in_result(form: Form) -> Kind {
    if form.addend == Previous {
        Previous
    } else {
        form.factors.0
    }
}

//! Writes the assembly of the kernel in `src/simd/holding.rs`: a routine for each form and target,
//! which runs one operation on a tile and jumps to the next operation's routine.
//!
//! | Registers | Hold |
//! | --- | --- |
//! | `rdi`, `rsi` | this operation, and the end of them all |
//! | `rdx`, `rcx` | the register file, and the table of routines |
//! | `r8`…`r11`, `rax` | the addresses of `a`, `b`, `c`, the guard, and `d` or the fallback |
//! | `zmm0`…`zmm13` | the previous result |
//! | `zmm14`…`zmm27` | slot 0 |
//! | `zmm28`…`zmm31` | `b`, `c`, zero, and a result that may not be taken |

#[allow(dead_code, reason = "the crate uses the rest")]
#[path = "src/simd/form.rs"]
mod form;

use std::path::PathBuf;

use form::Kind::{self, Held, Literal, Previous, Slot};
use form::{Form, HOLDING, HOLDING_VECTORS};

const VECTOR_BYTES: usize = 64;

/// Predicates of `vcmpps`, which is given zero and the guard. The second is true for NaN.
const LESS: u8 = 17;
const NOT_LESS: u8 = 21;

/// Labels are numbers, which are local on every system. Routines have those from here on.
const FIRST_ROUTINE: usize = 2000;

/// Adds a line of assembly.
macro_rules! emit {
    ($lines:ident, $($format:tt)*) => { $lines.push(format!($($format)*)) };
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=src/simd/form.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("holding.s"), kernel().join("\n"))
}

fn kernel() -> Vec<String> {
    let mut lines = Vec::new();
    let held =
        (0..HOLDING_VECTORS).map(|i| (operand(Held, i, "", ""), operand(Slot, i, "rdx", "")));
    for (register, slot) in held.clone() {
        emit!(lines, "vmovaps {register}, {slot}");
    }
    emit!(lines, "vpxord zmm30, zmm30, zmm30\nlea rcx, [rip + 3f]");
    dispatch(&mut lines);
    let forms = (0..HOLDING.count()).map(|number| HOLDING.numbered(number));
    let routines = forms.flat_map(|form| HOLDING.places.iter().map(move |&target| (form, target)));
    let mut table = Vec::new();
    for (label, (form, target)) in (FIRST_ROUTINE..).zip(routines) {
        assert_eq!(HOLDING.number_with_target(form, target), table.len());
        emit!(table, ".long {label}b - 3b");
        emit!(lines, ".p2align 4\n{label}:");
        routine(&mut lines, form, target);
    }
    emit!(lines, "2:");
    for (register, slot) in held {
        emit!(lines, "vmovaps {slot}, {register}");
    }
    emit!(lines, "ret\n.p2align 6\n3:");
    lines.extend(table);
    lines
}

fn dispatch(lines: &mut Vec<String>) {
    emit!(
        lines,
        "cmp rdi, rsi\nje 2f\nmovzx eax, word ptr [rdi + {{form}}]"
    );
    emit!(
        lines,
        "movsxd rax, dword ptr [rcx + 4 * rax]\nadd rax, rcx\njmp rax"
    );
}

fn routine(lines: &mut Vec<String>, form: Form, target: Kind) {
    let (guard, fallback) = form.guard.unwrap_or((Previous, Previous));
    // A step that loads its fallback can only store to the same slot.
    let fifth = if fallback == Slot {
        (Slot, "fallback")
    } else {
        (target, "d")
    };
    for ((kind, field), address, literal) in [
        ((form.factors.0, "a"), "r8", ""),
        ((form.factors.1, "b"), "r9", "zmm28"),
        ((form.addend, "c"), "r10", "zmm29"),
        ((guard, "guard"), "r11", ""),
        (fifth, "rax", ""),
    ] {
        let (word, tile) = (
            format!("dword ptr [rdi + {{{field}}}]"),
            VECTOR_BYTES * HOLDING_VECTORS,
        );
        let low_half = if address == "rax" {
            "eax".to_owned()
        } else {
            format!("{address}d")
        };
        match kind {
            Slot => emit!(lines, "imul {low_half}, {word}, {tile}\nadd {address}, rdx"),
            Literal => emit!(lines, "vbroadcastss {literal}, {word}"),
            Previous | Held => {}
        }
    }
    for i in 0..HOLDING_VECTORS {
        vector(lines, form, i);
        copy(
            lines,
            &operand(target, i, "rax", ""),
            &operand(Previous, i, "", ""),
        );
    }
    emit!(lines, "add rdi, {{size}}");
    dispatch(lines);
}

/// Vector `i` of an operand, given the registers of its address and of its literal.
fn operand(kind: Kind, i: usize, address: &str, literal: &str) -> String {
    match kind {
        Previous => format!("zmm{i}"),
        Held => format!("zmm{}", HOLDING_VECTORS + i),
        Slot => format!("zmmword ptr [{address} + {}]", VECTOR_BYTES * i),
        Literal => literal.to_owned(),
    }
}

fn copy(lines: &mut Vec<String>, to: &str, from: &str) {
    if to != from {
        emit!(lines, "vmovaps {to}, {from}");
    }
}

/// Replaces vector `i` of the previous result with this operation's.
fn vector(lines: &mut Vec<String>, form: Form, i: usize) {
    let x = operand(Previous, i, "", "");
    let Some((guard, fallback)) = form.guard else {
        return multiply_add(lines, form, i, &x, "");
    };
    let guard = operand(guard, i, "r11", "");
    // A masked multiply-add keeps what its register starts with, which may be the fallback.
    if fallback != Slot && fallback == first_in_result(form) {
        emit!(lines, "vcmpps k1, zmm30, {guard}, {LESS}");
        return multiply_add(lines, form, i, &x, "{{k1}}");
    }
    emit!(lines, "vcmpps k1, zmm30, {guard}, {NOT_LESS}");
    let result = if fallback == Previous { "zmm31" } else { &x };
    multiply_add(lines, form, i, result, "");
    emit!(
        lines,
        "vblendmps {x}{{{{k1}}}}, {result}, {}",
        operand(fallback, i, "rax", "")
    );
}

/// A multiply-add overwrites `a` or `c`. It must be the one that is the previous result, if any is.
fn first_in_result(form: Form) -> Kind {
    if form.addend == Previous {
        Previous
    } else {
        form.factors.0
    }
}

/// Only the last operand of an instruction can be in memory.
fn multiply_add(lines: &mut Vec<String>, form: Form, i: usize, result: &str, mask: &str) {
    let a = operand(form.factors.0, i, "r8", "");
    let b = operand(form.factors.1, i, "r9", "zmm28");
    let c = operand(form.addend, i, "r10", "zmm29");
    let overwrites_a = first_in_result(form) == form.factors.0;
    copy(lines, result, if overwrites_a { &a } else { &c });
    match (overwrites_a, form.factors.1 == Slot, form.addend == Slot) {
        (true, _, false) => emit!(lines, "vfmadd132ps {result}{mask}, {c}, {b}"),
        (true, false, true) => emit!(lines, "vfmadd213ps {result}{mask}, {b}, {c}"),
        (true, true, true) => emit!(
            lines,
            "vmovaps zmm29, {c}\nvfmadd132ps {result}{mask}, zmm29, {b}"
        ),
        (false, false, _) => emit!(lines, "vfmadd231ps {result}{mask}, {b}, {a}"),
        (false, true, _) => emit!(
            lines,
            "vmovaps zmm28, {b}\nvfmadd231ps {result}{mask}, zmm28, {a}"
        ),
    }
}
